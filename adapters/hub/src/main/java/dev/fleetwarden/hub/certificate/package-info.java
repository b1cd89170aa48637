/** Leases, tokens and signing requests, on Kubernetes. */
@NullMarked
package dev.fleetwarden.hub.certificate;

import org.jspecify.annotations.NullMarked;
