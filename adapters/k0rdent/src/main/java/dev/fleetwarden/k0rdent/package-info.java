/** Watches k0rdent's kinds on the hub, and writes our part of their status. */
@NullMarked
package dev.fleetwarden.k0rdent;

import org.jspecify.annotations.NullMarked;
