/** Fleets, their members, and the words that every capability uses for them. */
@NullMarked
package dev.fleetwarden.domain.fleet;

import org.jspecify.annotations.NullMarked;
