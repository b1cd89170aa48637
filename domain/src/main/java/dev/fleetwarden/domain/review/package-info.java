/** What a change would do to a fleet, in the terms in which people review it. */
@NullMarked
package dev.fleetwarden.domain.review;

import org.jspecify.annotations.NullMarked;
