/** Kubernetes control planes as child processes, reachable on loopback only. */
@NullMarked
package dev.fleetwarden.local.controlplane;

import org.jspecify.annotations.NullMarked;
