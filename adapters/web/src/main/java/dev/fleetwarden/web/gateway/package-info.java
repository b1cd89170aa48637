/** The way to each member, as the signed-in user. */
@NullMarked
package dev.fleetwarden.web.gateway;

import org.jspecify.annotations.NullMarked;
