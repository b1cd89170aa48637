/** What the kinds of policy share in their spec and status. */
@NullMarked
package dev.fleetwarden.api.delivery;

import org.jspecify.annotations.NullMarked;
