/**
 * From a kubeconfig to a safe, lean client: connections, watches, and the writes that every
 * controller makes.
 */
@NullMarked
package dev.fleetwarden.kubeclient;

import org.jspecify.annotations.NullMarked;
