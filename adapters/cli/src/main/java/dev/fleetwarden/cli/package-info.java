/** The command line's frame: dispatch, shared options and output. */
@NullMarked
package dev.fleetwarden.cli;

import org.jspecify.annotations.NullMarked;
