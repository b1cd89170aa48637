/** The LocalControlPlane kind. */
@NullMarked
package dev.fleetwarden.api.controlplane;

import org.jspecify.annotations.NullMarked;
