/** What {@code join} and {@code leave} write, on the hub and on the member. */
@NullMarked
package dev.fleetwarden.hub.certificate.join;

import org.jspecify.annotations.NullMarked;
