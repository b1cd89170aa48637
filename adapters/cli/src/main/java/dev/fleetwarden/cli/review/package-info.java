/** Commands that check, foretell and apply a change, and that ask who has access. */
@NullMarked
package dev.fleetwarden.cli.review;

import org.jspecify.annotations.NullMarked;
