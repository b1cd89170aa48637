/** The commands {@code join}, {@code leave} and {@code agent}. */
@NullMarked
package dev.fleetwarden.cli.certificate;

import org.jspecify.annotations.NullMarked;
