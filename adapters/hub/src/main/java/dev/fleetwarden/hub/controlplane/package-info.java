/** Control planes on the hub: their Secrets and members, and the LocalControlPlane controller. */
@NullMarked
package dev.fleetwarden.hub.controlplane;

import org.jspecify.annotations.NullMarked;
