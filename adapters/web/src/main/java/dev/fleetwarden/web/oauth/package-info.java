/** The OAuth server, in the dialect that {@code oc} speaks. */
@NullMarked
package dev.fleetwarden.web.oauth;

import org.jspecify.annotations.NullMarked;
