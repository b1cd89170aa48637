package dev.fleetwarden.domain.certificate;

import java.util.Optional;

/** What a lease's Secret holds. */
public sealed interface StoredCredential {
  record Present(CertificateFacts certificate) implements StoredCredential {}

  record Absent() implements StoredCredential {}

  record Invalid(String cause) implements StoredCredential {}

  /** The Secret could not be read, which says nothing of what is in it. */
  record Unknown(String cause) implements StoredCredential {}

  default Optional<CertificateFacts> facts() {
    return this instanceof Present(var certificate) ? Optional.of(certificate) : Optional.empty();
  }
}
