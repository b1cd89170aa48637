/** Answers names from what the members were last seen to hold. */
@NullMarked
package dev.fleetwarden.application.dns;

import org.jspecify.annotations.NullMarked;
