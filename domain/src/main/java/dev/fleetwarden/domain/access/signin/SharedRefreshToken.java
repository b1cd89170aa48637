package dev.fleetwarden.domain.access.signin;

import dev.fleetwarden.domain.access.Person;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The refresh token of an account whose provider keeps only one, as Dex does: each sign-in there
 * revokes the token of the one before. So the account's sign-ins all use the newest, in turns.
 *
 * @param given when the provider last vouched for {@code person}
 */
public record SharedRefreshToken(
    AccountId account,
    Person person,
    Instant given,
    Instant recheckClaimedUntil,
    List<Copy> copies) {
  /**
   * The refresh token, encrypted for one sign-in, or for the code that will buy one.
   *
   * @param publicKey lets whoever gets the next refresh token encrypt it for this holder too
   */
  public record Copy(
      TokenName holder, Instant since, String publicKey, String sealedPrivateKey, String sealed) {
    /** Whether its holder may still be a code, or a sign-in that is not yet stored. */
    public boolean isRecent(Instant now) {
      return now.isBefore(since.plus(CodeGrant.LIFETIME));
    }

    public Copy holding(String otherSealed) {
      return new Copy(holder, since, publicKey, sealedPrivateKey, otherSealed);
    }
  }

  public SharedRefreshToken {
    copies = List.copyOf(copies);
  }

  public static SharedRefreshToken of(
      AccountId account, Person person, Instant given, List<Copy> copies) {
    return new SharedRefreshToken(account, person, given, Instant.EPOCH, copies);
  }

  public Optional<Copy> copyFor(TokenName holder) {
    return copies.stream().filter(copy -> copy.holder().equals(holder)).findFirst();
  }

  public boolean awaitsRecheck(Instant now) {
    return Freshness.awaitsRecheck(given, recheckClaimedUntil, now);
  }

  public SharedRefreshToken claimedForRecheck(Instant now) {
    return new SharedRefreshToken(account, person, given, now.plus(Freshness.CLAIM), copies);
  }

  public SharedRefreshToken with(List<Copy> otherCopies) {
    return new SharedRefreshToken(account, person, given, recheckClaimedUntil, otherCopies);
  }
}
