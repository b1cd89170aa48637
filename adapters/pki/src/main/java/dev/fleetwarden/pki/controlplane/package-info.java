/** The certificate authorities of local control planes. */
@NullMarked
package dev.fleetwarden.pki.controlplane;

import org.jspecify.annotations.NullMarked;
