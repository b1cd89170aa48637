/** The other end of OAuth: how a command line signs in to a hub. */
@NullMarked
package dev.fleetwarden.web.client;

import org.jspecify.annotations.NullMarked;
