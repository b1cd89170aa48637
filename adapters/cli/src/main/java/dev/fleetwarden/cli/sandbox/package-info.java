/** The {@code sandbox} command: a whole fleet on this machine. */
@NullMarked
package dev.fleetwarden.cli.sandbox;

import org.jspecify.annotations.NullMarked;
