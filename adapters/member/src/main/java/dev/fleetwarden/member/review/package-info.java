/** Asks members what questions about access need. */
@NullMarked
package dev.fleetwarden.member.review;

import org.jspecify.annotations.NullMarked;
