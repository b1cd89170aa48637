/** The {@code run} command: the operator and its settings. */
@NullMarked
package dev.fleetwarden.cli.run;

import org.jspecify.annotations.NullMarked;
