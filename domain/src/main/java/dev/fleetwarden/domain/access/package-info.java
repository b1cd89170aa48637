/** Who people are, and what they may do on a member. */
@NullMarked
package dev.fleetwarden.domain.access;

import org.jspecify.annotations.NullMarked;
