package dev.fleetwarden.domain.access.signin;

import dev.fleetwarden.domain.access.Person;
import java.time.Instant;

/**
 * One sign-in.
 *
 * @param code the code that bought it, so that a replay of that code can end it
 * @param recheckClaimedUntil till then one replica is asking the provider and the others must not,
 *     because providers revoke a refresh token that is used twice
 */
public record Session(
    TokenName name,
    TokenName code,
    SealedAssertion sealedAssertion,
    Instant expiresAt,
    Instant recheckClaimedUntil) {
  public static Session begin(
      TokenName name, TokenName code, SealedAssertion sealedAssertion, Instant expiresAt) {
    return new Session(name, code, sealedAssertion, expiresAt, Instant.EPOCH);
  }

  public Person person() {
    return sealedAssertion.person();
  }

  public boolean hasExpired(Instant now) {
    return !now.isBefore(expiresAt);
  }

  /** Whether the provider's last word is recent enough to act on. */
  public boolean isTrusted(Instant now) {
    return now.isBefore(sealedAssertion.trustedUntil());
  }

  /** Whether to ask the provider now. There is no need if its last word lasts to the end. */
  public boolean awaitsRecheck(Instant now) {
    return expiresAt.isAfter(sealedAssertion.trustedUntil())
        && Freshness.awaitsRecheck(sealedAssertion.given(), recheckClaimedUntil, now);
  }

  public Session claimedForRecheck(Instant now) {
    return new Session(name, code, sealedAssertion, expiresAt, now.plus(Freshness.CLAIM));
  }

  public Session confirmedBy(SealedAssertion fresh) {
    return begin(name, code, fresh, expiresAt);
  }

  /** Takes the word that another of the user's sign-ins has got. */
  public Session confirmedBy(SharedRefreshToken shared) {
    return confirmedBy(
        new SealedAssertion(
            shared.person(),
            sealedAssertion.provider(),
            sealedAssertion.sealedEvidence(),
            shared.given(),
            sealedAssertion.sharedBy()));
  }

  /**
   * The provider spent the old evidence without giving a new word. The claim runs on, as a pause.
   */
  public Session withEvidence(String sealedEvidence) {
    var same =
        new SealedAssertion(
            person(),
            sealedAssertion.provider(),
            sealedEvidence,
            sealedAssertion.given(),
            sealedAssertion.sharedBy());
    return new Session(name, code, same, expiresAt, recheckClaimedUntil);
  }
}
