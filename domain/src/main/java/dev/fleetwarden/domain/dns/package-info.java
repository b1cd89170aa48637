/** The names of the members' Services, as Origin's DNS gives them. */
@NullMarked
package dev.fleetwarden.domain.dns;

import org.jspecify.annotations.NullMarked;
