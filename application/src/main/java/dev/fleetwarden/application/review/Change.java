package dev.fleetwarden.application.review;

import dev.fleetwarden.domain.delivery.Intent;
import dev.fleetwarden.domain.delivery.PolicyKind;
import java.util.List;
import java.util.Set;

/**
 * Policies, and the members to deliver them to.
 *
 * @param completeKinds the kinds of which no policy exists but these; only a hub can say so
 */
public record Change(List<Contact> contacts, List<Intent> intents, Set<PolicyKind> completeKinds) {
  public Change {
    contacts = List.copyOf(contacts);
    intents = List.copyOf(intents);
    completeKinds = Set.copyOf(completeKinds);
  }
}
