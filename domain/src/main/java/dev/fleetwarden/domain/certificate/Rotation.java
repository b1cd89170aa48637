package dev.fleetwarden.domain.certificate;

import java.time.Instant;
import java.util.Optional;

/**
 * A rotation under way. It is written down with its key before anything is requested.
 *
 * @param trigger the value of the rotate annotation when it began
 * @param ordinal the lease's count of rotations once this one is done
 */
public record Rotation(KeyId key, CertificateOrder order, Optional<String> trigger, int ordinal) {
  /** Why the certificate is not the one that was ordered, if it is not. */
  public Optional<String> objectionTo(CertificateFacts issued, Instant now) {
    if (!issued.key().equals(key)) {
      return Optional.of("the signer's certificate is for another key");
    }
    if (!issued.subject().equals(order.subject())) {
      return Optional.of(
          "the signer's certificate is for " + issued.subject() + ", not " + order.subject());
    }
    return issued.validity().hasExpired(now)
        ? Optional.of("the signer's certificate has already expired")
        : Optional.empty();
  }
}
