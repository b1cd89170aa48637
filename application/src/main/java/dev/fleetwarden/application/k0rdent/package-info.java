/** Keeps k0rdent's clusters to their RBAC policies. */
@NullMarked
package dev.fleetwarden.application.k0rdent;

import org.jspecify.annotations.NullMarked;
