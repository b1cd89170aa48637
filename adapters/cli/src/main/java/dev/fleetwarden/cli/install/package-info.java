/** Printing what installs the operator. */
@NullMarked
package dev.fleetwarden.cli.install;

import org.jspecify.annotations.NullMarked;
