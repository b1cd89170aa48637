package dev.fleetwarden.application.review;

import dev.fleetwarden.application.delivery.Contact;
import dev.fleetwarden.domain.delivery.Intent;
import dev.fleetwarden.domain.delivery.PolicyId;
import dev.fleetwarden.domain.delivery.PolicyKind;
import dev.fleetwarden.domain.delivery.Rollout;
import dev.fleetwarden.domain.delivery.Stance;
import dev.fleetwarden.domain.delivery.Wave;
import dev.fleetwarden.domain.fleet.MemberId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Policies, and the members to deliver them to.
 *
 * @param completeKinds the kinds of which no policy exists but these; only a hub can say so
 * @param holdings the policies whose objects each member is taken to have, until it answers
 */
public record Change(
    List<Contact> contacts,
    List<Intent> intents,
    Set<PolicyKind> completeKinds,
    Map<MemberId, Set<PolicyId>> holdings) {
  public Change {
    contacts = List.copyOf(contacts);
    intents = List.copyOf(intents);
    completeKinds = Set.copyOf(completeKinds);
    holdings = Map.copyOf(holdings);
  }

  /** With no hub, any member may have any of its fleet's policies: unreachable is not empty. */
  public static Change withNoRecord(List<Contact> contacts, List<Intent> intents) {
    var byFleet =
        intents.stream()
            .map(Intent::id)
            .collect(Collectors.groupingBy(PolicyId::fleet, Collectors.toSet()));
    var holdings =
        contacts.stream()
            .map(contact -> contact.member().id())
            .collect(Collectors.toMap(id -> id, id -> byFleet.getOrDefault(id.fleet(), Set.of())));
    return new Change(contacts, intents, Set.of(), holdings);
  }

  /** The waves of these policies keep their order, and follow each other at once. */
  Change withoutSoaks(Predicate<PolicyId> policies) {
    var hurried = intents.stream().map(each -> policies.test(each.id()) ? hurried(each) : each);
    return new Change(contacts, hurried.toList(), completeKinds, holdings);
  }

  private static Intent hurried(Intent intent) {
    if (!(intent.stance() instanceof Stance.Active active) || active.rollout().isEmpty()) {
      return intent;
    }
    var rollout = active.rollout().get();
    var waves =
        rollout.waves().stream().map(wave -> new Wave(wave.selector(), Duration.ZERO)).toList();
    return intent.with(
        new Stance.Active(
            active.policy(),
            Optional.of(new Rollout(rollout.revision(), waves, rollout.resumed()))));
  }
}
