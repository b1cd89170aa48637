package dev.fleetwarden.application.request;

import dev.fleetwarden.application.delivery.DeliveryEngine;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.request.AccessPolicy;
import dev.fleetwarden.domain.request.AccessRequest;
import dev.fleetwarden.domain.request.RequestContext;
import dev.fleetwarden.domain.request.RequestDelivery;
import dev.fleetwarden.domain.request.RequestId;
import dev.fleetwarden.domain.request.RequestKind;
import dev.fleetwarden.domain.request.RequestStep;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The leader's pass over one request: it ends what must end, hands the engine the binding or its
 * withdrawal, and then records that. Calls for one request must not overlap.
 */
public final class ReconcileRequest {
  private static final Duration AFTER_CONFLICT = Duration.ofMillis(200);

  /** For so long a status waits for the member's answer, which saves a write beside the grant's. */
  private static final Duration SETTLING = Duration.ofMillis(250);

  private final RequestStore store;
  private final RequestContexts contexts;
  private final DeliveryEngine engine;
  private final RequestJournal journal;
  private final Map<RequestId, Published> published = new ConcurrentHashMap<>();

  /** Each unsettled request as of its last audit line, which the hub may not have stored yet. */
  private final Map<RequestId, StoredRequest> audited = new ConcurrentHashMap<>();

  /** The requests that may have a binding, and where. The engine takes back any other binding. */
  private final Map<PolicyId, MemberId> owners = new HashMap<>();

  private record Published(Intent intent, long atNanos) {}

  public ReconcileRequest(
      RequestStore store, RequestContexts contexts, DeliveryEngine engine, RequestJournal journal) {
    this.store = store;
    this.contexts = contexts;
    this.engine = engine;
    this.journal = journal;
  }

  /** Before the first pass, with every request. Each must then get a pass. */
  public synchronized void resume(List<StoredRequest> all) {
    all.stream()
        .filter(ReconcileRequest::mayHaveBinding)
        .forEach(stored -> addOwner(stored.request()));
    // None exists for a whole fleet.
    engine.setExistingPolicies(RequestKind.KIND, Set.of());
  }

  /** Throws {@link Unavailable}. */
  public Next run(StoredRequest stored) {
    var id = stored.request().id();
    if (Optional.ofNullable(audited.get(id))
        .filter(it -> !it.uid().equals(stored.uid()))
        .isPresent()) {
      forget(id);
    }
    var moment = contexts.now();
    if (stored.request().isBeingStoredAt(moment.now)) {
      retract(id);
      return Next.at(Optional.of(stored.request().dueAt()), moment.now);
    }
    var context = moment.of(stored.request());
    var request = stored.request().review(context);
    // The member comes first: neither a grant nor its revocation waits for the hub.
    var next = deliver(stored, request, context);
    if (!request.equals(stored.request())) {
      // Only a step that is stored has happened. The write brings the pass that tells of it.
      return write(next) ? Next.after(Duration.ZERO) : Next.after(AFTER_CONFLICT);
    }
    next = audit(next, context);
    var patience = patienceFor(next);
    if (patience.isPositive()) {
      return Next.after(patience);
    }
    if (!next.equals(stored) && !write(next)) {
      return Next.after(AFTER_CONFLICT);
    }
    if (next.isSettled()) {
      audited.remove(id);
      retract(id);
      if (!moment.now.isBefore(request.dueAt())) {
        store.remove(next);
        return Next.REST;
      }
    }
    return Next.at(Optional.of(request.dueAt()).filter(moment.now::isBefore), moment.now);
  }

  /** The request is gone, or cannot be read. Its binding goes too. */
  public void forget(RequestId id) {
    retract(id);
    var last = audited.remove(id);
    if (last != null && last.request().state().isOpen()) {
      journal.record(
          last.request(),
          new RequestStep(
              RequestStep.Action.REVOKED,
              Optional.empty(),
              contexts.clock().instant(),
              "it was deleted from the hub"));
    }
  }

  private StoredRequest deliver(
      StoredRequest stored, AccessRequest request, RequestContext context) {
    var id = request.id();
    if (!mayHaveBinding(stored)) {
      retract(id);
      return stored.isSettled() && request.genuine() ? stored : stored.with(request);
    }
    var intent = RequestDelivery.intent(request, context.policy());
    var known = published.get(id);
    if (known == null || !known.intent().equals(intent)) {
      published.put(id, new Published(intent, System.nanoTime()));
      addOwner(request);
      engine.publish(intent);
    }
    var outcome = engine.outcome(id.owner()).filter(last -> last.intent().equals(intent));
    return stored.with(request, RequestDelivery.readiness(request, outcome));
  }

  private StoredRequest audit(StoredRequest stored, RequestContext context) {
    var request = stored.request();
    var steps = request.steps();
    var last = Optional.ofNullable(audited.get(request.id())).map(StoredRequest::audited);
    steps.stream()
        .skip(Math.max(stored.audited(), last.orElse(0)))
        // Of what is not genuine, we can vouch only for the step that ended it.
        .filter(step -> request.genuine() || step.disowns())
        .forEach(step -> journal.record(request, step));
    boolean notifies =
        request.genuine()
            && (context.policyOnHold()
                || context.policy().flatMap(AccessPolicy::notifySecret).isPresent());
    var told = stored.told(steps.size(), notifies ? stored.notified() : steps.size());
    audited.put(request.id(), told);
    return told;
  }

  private Duration patienceFor(StoredRequest next) {
    var sent = published.get(next.request().id());
    return sent != null && next.readiness().hasReason(RequestDelivery.Reason.GRANTING)
        ? SETTLING.minusNanos(System.nanoTime() - sent.atNanos())
        : Duration.ZERO;
  }

  private boolean write(StoredRequest next) {
    return store.update(next).isPresent();
  }

  private void retract(RequestId id) {
    removeOwner(id);
    if (published.remove(id) != null) {
      engine.retract(id.owner());
    }
  }

  private synchronized void addOwner(AccessRequest request) {
    if (owners.putIfAbsent(request.id().owner(), request.member()) == null) {
      tellOwnersOn(request.member());
    }
  }

  private synchronized void removeOwner(RequestId id) {
    Optional.ofNullable(owners.remove(id.owner())).ifPresent(this::tellOwnersOn);
  }

  private void tellOwnersOn(MemberId member) {
    engine.setConfinedPolicies(
        member,
        owners.keySet().stream()
            .filter(id -> member.equals(owners.get(id)))
            .collect(Collectors.toSet()));
  }

  private static boolean mayHaveBinding(StoredRequest stored) {
    return RequestDelivery.wasGranted(stored.request()) && !stored.isSettled();
  }
}
