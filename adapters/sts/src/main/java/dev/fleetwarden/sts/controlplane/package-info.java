/** AWS identities, through the Security Token Service. */
@NullMarked
package dev.fleetwarden.sts.controlplane;

import org.jspecify.annotations.NullMarked;
