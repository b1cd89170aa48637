package dev.fleetwarden.domain.access.signin;

import java.time.Duration;
import java.time.Instant;

/** How long an OpenID provider's word is acted on. Only a sign-in or a refresh is a new word. */
final class Freshness {
  static final Duration TRUSTED_FOR = Duration.ofMinutes(5);
  private static final Duration RECHECK_AFTER = Duration.ofMinutes(4);

  /** Longer than all the calls of one recheck can take. */
  static final Duration CLAIM = Duration.ofSeconds(30);

  private Freshness() {}

  /** Whether it is time to ask the provider again, and nobody else is doing so. */
  static boolean awaitsRecheck(Instant given, Instant claimedUntil, Instant now) {
    return !now.isBefore(given.plus(RECHECK_AFTER)) && !now.isBefore(claimedUntil);
  }
}
