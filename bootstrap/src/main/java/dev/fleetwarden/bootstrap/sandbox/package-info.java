/** The sandbox's sign-in, on this machine alone. */
@NullMarked
package dev.fleetwarden.bootstrap.sandbox;

import org.jspecify.annotations.NullMarked;
