package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.signin.AccountId;
import java.util.Optional;

/**
 * A provider's answer.
 *
 * @param evidence a secret with which that provider can be asked again; empty if it gave none
 * @param sharedBy the account, if this evidence has revoked that of its earlier sign-ins
 */
public record Assertion(Person person, String evidence, Optional<AccountId> sharedBy) {
  public Assertion(Person person, String evidence) {
    this(person, evidence, Optional.empty());
  }

  @Override
  public String toString() {
    return person.toString();
  }
}
