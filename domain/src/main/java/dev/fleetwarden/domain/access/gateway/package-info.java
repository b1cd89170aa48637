/** The gateway's addresses, and what a request to one asks for. */
@NullMarked
package dev.fleetwarden.domain.access.gateway;

import org.jspecify.annotations.NullMarked;
