package dev.fleetwarden.domain.access.signin;

import dev.fleetwarden.domain.access.Person;
import java.time.Instant;
import java.util.Optional;

/**
 * A provider's word for a person.
 *
 * @param sealedEvidence what it takes to ask the provider again, encrypted under the code or token
 *     that only the person holds
 * @param given when the provider last said so
 * @param sharedBy the account, if its sign-ins have a {@link SharedRefreshToken}
 */
public record SealedAssertion(
    Person person,
    Provider provider,
    String sealedEvidence,
    Instant given,
    Optional<AccountId> sharedBy) {
  /** A password is checked on every request, so its word does not age. */
  public Instant trustedUntil() {
    return provider == Provider.OIDC ? given.plus(Freshness.TRUSTED_FOR) : Instant.MAX;
  }
}
