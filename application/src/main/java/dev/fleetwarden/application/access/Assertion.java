package dev.fleetwarden.application.access;

import dev.fleetwarden.domain.access.Person;

/**
 * A provider's answer.
 *
 * @param evidence a secret with which that provider can be asked again
 */
public record Assertion(Person person, String evidence) {
  @Override
  public String toString() {
    return person.toString();
  }
}
