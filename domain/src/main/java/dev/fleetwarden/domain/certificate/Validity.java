package dev.fleetwarden.domain.certificate;

import java.time.Duration;
import java.time.Instant;

/** The time in which a credential is accepted. */
public record Validity(Instant notBefore, Instant notAfter) {
  /** A chain holds only while each of its certificates does. */
  public Validity intersect(Validity other) {
    return new Validity(
        notBefore.isAfter(other.notBefore) ? notBefore : other.notBefore,
        notAfter.isBefore(other.notAfter) ? notAfter : other.notAfter);
  }

  public Duration lifetime() {
    return Duration.between(notBefore, notAfter);
  }

  public boolean hasExpired(Instant now) {
    return !now.isBefore(notAfter);
  }

  public boolean holdsAt(Instant now) {
    return !now.isBefore(notBefore) && !hasExpired(now);
  }
}
