/** Observes members through watches, and writes to them. */
@NullMarked
package dev.fleetwarden.member.delivery;

import org.jspecify.annotations.NullMarked;
