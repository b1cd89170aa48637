/** The CertificateLease kind. */
@NullMarked
package dev.fleetwarden.api.certificate;

import org.jspecify.annotations.NullMarked;
