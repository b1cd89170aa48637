/** Sign-ins, their tokens, and what a provider says of a person. */
@NullMarked
package dev.fleetwarden.domain.access.signin;

import org.jspecify.annotations.NullMarked;
