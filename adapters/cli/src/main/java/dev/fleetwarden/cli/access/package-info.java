/** Signing in from a terminal, and the operator's flags for sign-in. */
@NullMarked
package dev.fleetwarden.cli.access;

import org.jspecify.annotations.NullMarked;
