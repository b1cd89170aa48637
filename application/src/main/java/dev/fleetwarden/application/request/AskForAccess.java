package dev.fleetwarden.application.request;

import dev.fleetwarden.application.runtime.BoundedWait;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.request.AccessPolicy;
import dev.fleetwarden.domain.request.AccessRequest;
import dev.fleetwarden.domain.request.RequestId;
import dev.fleetwarden.domain.request.RequestLimits;
import dev.fleetwarden.domain.request.RequestRefused;
import dev.fleetwarden.domain.request.RequestTarget;
import dev.fleetwarden.domain.request.RequestTerms;
import dev.fleetwarden.domain.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Says what a signed-in person may ask for, and makes their requests. Any replica may. */
public final class AskForAccess {
  private static final BoundedWait STORING =
      new BoundedWait(Duration.ofMillis(50), Duration.ofSeconds(5));

  /** Nobody breaks glass by accident: a policy with approvals goes first. */
  private static final Comparator<AccessPolicy> PREFERRED =
      Comparator.comparing((AccessPolicy policy) -> policy.approvals() == 0)
          .thenComparingInt(AccessPolicy::approvals);

  private final RequestStore store;
  private final RequestDirectory requests;
  private final RequestContexts contexts;

  public AskForAccess(RequestStore store, RequestDirectory requests, RequestContexts contexts) {
    this.store = store;
    this.requests = requests;
    this.contexts = contexts;
  }

  /** Across all fleets. */
  public List<Offer> offers(Person person) {
    var moment = contexts.now();
    return contexts.policies().all().stream()
        .filter(policy -> !policy.offersNothing())
        .filter(
            policy -> {
              var people = moment.people(policy.fleet());
              return !people.isLocked(person.name())
                  && policy.offersTo(people.current(person, Instant.MIN));
            })
        .map(policy -> new Offer(policy, contexts.targets().selectedBy(policy), Optional.empty()))
        .filter(offer -> !offer.members().isEmpty())
        .toList();
  }

  /** On one member, with its namespaces. */
  public List<Offer> offers(Person person, MemberId member) {
    var policies = policiesOn(member, offers(person));
    return (policies.isEmpty() ? Optional.<RequestTarget>empty() : target(member))
        .stream()
            .flatMap(
                target ->
                    policies.stream()
                        .map(
                            policy ->
                                new Offer(
                                    policy,
                                    List.of(member.name()),
                                    Optional.of(policy.namespacesOn(target)))))
            .toList();
  }

  /**
   * Makes the request, unless the person has the very same one open. Throws {@link RequestRefused}.
   *
   * @param policyName empty to take the one that fits
   */
  public StoredRequest ask(
      Person person, FleetName fleet, RequestTerms terms, Optional<String> policyName) {
    var member = new MemberId(fleet, terms.member());
    var policy = choose(person, member, terms, policyName).name();
    var known =
        requests.openOf(person.name()).stream()
            .filter(each -> repeats(each, person, member, policy, terms));
    // Another replica may have ended it a moment ago.
    var open = known.flatMap(each -> store.read(each.request().id()).stream()).filter(this::isOpen);
    return open.findFirst().orElseGet(() -> make(person, member, policy, terms));
  }

  private AccessPolicy choose(
      Person person, MemberId member, RequestTerms terms, Optional<String> policyName) {
    if (contexts.locks().isLocked(member.fleet(), person.name())) {
      throw new RequestRefused(
          RequestRefused.Ground.NOT_ALLOWED, "You are locked out of the fleet " + member.fleet());
    }
    var offers = offers(person);
    var policies =
        policiesOn(member, offers).stream()
            .filter(policy -> policyName.map(policy.name()::equals).orElse(true))
            .toList();
    var target = policies.isEmpty() ? null : target(member).orElse(null);
    if (target == null) {
      // The same words whether or not the member, or the policy, exists.
      throw refusal(
          "no policy %soffers you anything on %s"
              .formatted(policyName.map(name -> "named " + name + " ").orElse(""), member),
          offers);
    }
    var objections = new ArrayList<String>();
    for (var policy : policies) {
      var objection = policy.objectionTo(terms, target);
      if (objection.isPresent()) {
        objections.add(objection.get());
      } else if (target.observed().isEmpty()
          && terms.namespace().filter(policy::restsOnLabels).isPresent()) {
        throw new Unavailable("The hub cannot read the namespaces of " + member + "; try again");
      } else {
        return policy;
      }
    }
    throw refusal(Words.few(objections.stream().distinct().toList()), offers);
  }

  private StoredRequest make(Person person, MemberId member, String policy, RequestTerms terms) {
    var moment = contexts.now();
    var context = moment.of(member, policy);
    if (context.policy().isEmpty()) {
      throw new Unavailable("The policy " + policy + " has just changed; try again");
    }
    // From memory first, so that someone who is at a limit cannot keep the hub writing.
    RequestLimits.admitBeside(
        requests.all().stream()
            .filter(each -> !repeats(each, person, member, policy, terms) || each.isSettled())
            .map(StoredRequest::request)
            .filter(each -> each.requester().name().equals(person.name()))
            .filter(each -> each.id().fleet().equals(member.fleet()))
            .toList(),
        context.now());
    for (int attempt = 0; ; attempt++) {
      var id = RequestId.of(member.fleet(), person.name(), policy, terms, context.now(), attempt);
      if (requests.find(id).filter(StoredRequest::isSettled).isPresent()) {
        continue;
      }
      var request = AccessRequest.ask(id, moment.asLastAsserted(person), terms, context);
      var reserved = store.reserve(request);
      if (reserved.isPresent()) {
        return complete(reserved.get(), request, context.now());
      }
      var twin = awaitStored(id).filter(found -> repeats(found, person, member, policy, terms));
      if (twin.filter(this::isOpen).isPresent()) {
        return twin.get();
      }
    }
  }

  /** The count follows the reservation, so of two replicas at least one sees the other's. */
  private StoredRequest complete(StoredRequest reserved, AccessRequest request, Instant now) {
    var others =
        store.readAllOf(request.id().fleet(), request.requester().name()).stream()
            .map(StoredRequest::request)
            .filter(other -> !other.id().equals(request.id()));
    try {
      RequestLimits.admitBeside(others.toList(), now);
    } catch (RequestRefused e) {
      store.remove(reserved);
      throw e;
    }
    return store
        .update(reserved.with(request))
        .orElseThrow(() -> new Unavailable("The hub was slow to store the request; ask again"));
  }

  /** The first of two clicks may still be at work. */
  private Optional<StoredRequest> awaitStored(RequestId id) {
    return STORING.until(
        () -> store.read(id),
        found -> found.filter(it -> it.request().isBeingStoredAt(now())).isEmpty());
  }

  private Optional<RequestTarget> target(MemberId member) {
    var _ = contexts.targets().awaitListing(member, ResourceKind.NAMESPACE);
    return contexts.targets().find(member);
  }

  private boolean isOpen(StoredRequest stored) {
    return stored.request().isOpenAt(now());
  }

  private Instant now() {
    return contexts.clock().instant();
  }

  private static boolean repeats(
      StoredRequest stored, Person person, MemberId member, String policy, RequestTerms terms) {
    var request = stored.request();
    return request.requester().name().equals(person.name())
        && request.member().equals(member)
        && request.policy().equals(policy)
        && request.terms().equals(terms);
  }

  private static List<AccessPolicy> policiesOn(MemberId member, List<Offer> offers) {
    return offers.stream()
        .filter(offer -> offer.policy().fleet().equals(member.fleet()))
        .filter(offer -> offer.members().contains(member.name()))
        .map(Offer::policy)
        .sorted(PREFERRED)
        .toList();
  }

  private static RequestRefused refusal(String why, List<Offer> offers) {
    var allowed =
        offers.stream()
            .map(offer -> offer.policy().offer(offer.members()))
            .collect(Collectors.joining("; "));
    return new RequestRefused(
        RequestRefused.Ground.NOT_ALLOWED,
        "Refused: %s. You may ask for %s".formatted(why, allowed.isEmpty() ? "nothing" : allowed));
  }
}
