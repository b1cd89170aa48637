/** k0rdent's way of granting access, as a catalog under other marks. */
@NullMarked
package dev.fleetwarden.domain.k0rdent;

import org.jspecify.annotations.NullMarked;
