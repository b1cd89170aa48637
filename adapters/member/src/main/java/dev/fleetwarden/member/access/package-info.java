/** What signed-in people's questions need to know of a member. */
@NullMarked
package dev.fleetwarden.member.access;

import org.jspecify.annotations.NullMarked;
