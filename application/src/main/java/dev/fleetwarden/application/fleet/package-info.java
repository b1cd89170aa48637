/** What people ask of a fleet as a whole. */
@NullMarked
package dev.fleetwarden.application.fleet;

import org.jspecify.annotations.NullMarked;
