/** Sign-ins, groups and the hub's own say on who sees a fleet. */
@NullMarked
package dev.fleetwarden.hub.access;

import org.jspecify.annotations.NullMarked;
