/** The {@code status} command. */
@NullMarked
package dev.fleetwarden.cli.fleet;

import org.jspecify.annotations.NullMarked;
