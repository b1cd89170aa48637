/** The one model of ownership, plan and outcome. It knows no particular kind of policy. */
@NullMarked
package dev.fleetwarden.domain.delivery;

import org.jspecify.annotations.NullMarked;
