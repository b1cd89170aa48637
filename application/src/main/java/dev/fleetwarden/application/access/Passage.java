package dev.fleetwarden.application.access;

import dev.fleetwarden.domain.access.Person;

/** Whether a request may go through to a member. */
public sealed interface Passage {
  /** It may, as this person, who now has the fleet's groups too. */
  record Open(Person person) implements Passage {}

  record NotSignedIn() implements Passage {}

  /** Not enrolled, or enrolled without {@code gateway}. Callers are not told which. */
  record NoSuchMember() implements Passage {}
}
