package dev.fleetwarden.domain.certificate;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * What a lease remembers from one process to the next.
 *
 * @param lifetime of the first certificate that it saw
 * @param trigger the last value of the rotate annotation that it acted on
 */
public record LeaseHistory(
    Optional<Duration> lifetime, int rotations, Optional<String> trigger, Optional<Last> last) {
  public static final LeaseHistory NONE =
      new LeaseHistory(Optional.empty(), 0, Optional.empty(), Optional.empty());

  /** The latest rotation; {@code capped} if the signer gave less time than was asked. */
  public record Last(String serialNumber, String subject, Instant at, boolean capped) {}

  public LeaseHistory seeing(StoredCredential stored) {
    return new LeaseHistory(
        lifetime.or(() -> stored.facts().map(CertificateFacts::lifetime)),
        rotations,
        trigger,
        last);
  }

  /** Telling of the same rotation again changes nothing. */
  public LeaseHistory after(Rotation rotation, CertificateFacts issued, Instant now) {
    if (rotationTo(issued).isPresent()) {
      return this;
    }
    var latest =
        new Last(
            issued.serialNumber(),
            issued.subject().toString(),
            now.truncatedTo(ChronoUnit.SECONDS),
            rotation.order().isCutShort(issued));
    return new LeaseHistory(
        lifetime,
        Math.max(rotations, rotation.ordinal()),
        rotation.trigger().or(() -> trigger),
        Optional.of(latest));
  }

  /** The rotation that gave this certificate, if one of ours did. */
  public Optional<Last> rotationTo(CertificateFacts certificate) {
    return last.filter(it -> it.serialNumber().equals(certificate.serialNumber()));
  }
}
