/** Which of another system's clusters belong in a fleet. */
@NullMarked
package dev.fleetwarden.domain.discovery;

import org.jspecify.annotations.NullMarked;
