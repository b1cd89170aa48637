/** When a client credential is renewed, and what is asked of its issuer. */
@NullMarked
package dev.fleetwarden.domain.certificate;

import org.jspecify.annotations.NullMarked;
