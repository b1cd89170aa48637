package dev.fleetwarden.hub.request;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.Conditions;
import dev.fleetwarden.api.access.UserGroupResource;
import dev.fleetwarden.api.request.AccessPolicyResource;
import dev.fleetwarden.api.request.AccessRequestResource;
import dev.fleetwarden.api.request.AccessRequestStatus;
import dev.fleetwarden.application.delivery.DeliveryListener;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.request.ReconcileRequest;
import dev.fleetwarden.application.request.RequestContexts;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.outcome.Outcome;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.request.AccessRequest;
import dev.fleetwarden.domain.request.RequestKind;
import dev.fleetwarden.domain.request.UnreadableRequest;
import dev.fleetwarden.hub.access.CachedSessions;
import dev.fleetwarden.hub.fleet.FleetContext;
import dev.fleetwarden.kubeclient.control.Controller;
import dev.fleetwarden.kubeclient.control.ControllerOptions;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a request a pass whenever something changes that it rests on. It needs no finalizer, since
 * the engine takes back a binding whose request is gone.
 */
public final class AccessRequestController extends Controller<AccessRequestResource> {
  private static final Logger LOG = LoggerFactory.getLogger(AccessRequestController.class);

  private final FleetContext fleet;
  private final HubRequests requests;
  private final RequestContexts contexts;
  private final CachedSessions sessions;
  private final ReconcileRequest reconcile;

  /** Each request that was open at its last pass, so that a wake-up costs no look at the hub. */
  private final Map<ObjectName, AccessRequest> open = new ConcurrentHashMap<>();

  public AccessRequestController(
      FleetContext fleet, HubRequests requests, RequestContexts contexts, CachedSessions sessions) {
    super(fleet.caches(), ControllerOptions.of(AccessRequestResource.class));
    this.fleet = fleet;
    this.requests = requests;
    this.contexts = contexts;
    this.sessions = sessions;
    var journal = new RequestAudit(fleet.events(), id -> objects().get(HubRequests.nameOf(id)));
    this.reconcile = new ReconcileRequest(requests, contexts, fleet.engine(), journal);
  }

  /** Any earlier, and a request would be revoked for what has only not been listed yet. */
  @Override
  protected List<Future<?>> prerequisites() {
    return List.of(
        fleet.counted(),
        objects().synced(),
        caches.of(AccessPolicyResource.class).synced(),
        caches.of(UserGroupResource.class).synced(),
        sessions.synced());
  }

  @Override
  protected void beforeFirstPass() {
    try {
      reconcile.resume(requests.all());
    } catch (Unavailable e) {
      // The loop waits for the hub, and starts again.
      throw ApiFailures.unanswered(e);
    }
    fleet
        .engine()
        .subscribe(
            new DeliveryListener() {
              @Override
              public void folded(Outcome outcome) {
                var owner = outcome.intent().id();
                if (owner.kind().equals(RequestKind.NAME)) {
                  wake(new ObjectName(owner.fleet().value(), owner.name()));
                }
              }
            });
    fleet
        .registry()
        .subscribe(
            new FleetRegistry.Listener() {
              @Override
              public void memberChanged(MemberId member) {
                wakeOpen(request -> request.member().equals(member));
              }

              @Override
              public void observed(MemberId member, ResourceKind kind) {
                if (kind.equals(ResourceKind.NAMESPACE)) {
                  wakeOpen(request -> request.member().equals(member));
                }
              }
            });
    caches.of(AccessPolicyResource.class).onKey(policy -> wakeOpenIn(policy.namespace()));
    caches.of(UserGroupResource.class).onKey(group -> wakeOpenIn(group.namespace()));
    contexts.locks().onChange(name -> wakeOpenIn(name.value()));
    sessions.onAssertion(
        user ->
            wakeOpen(it -> it.requester().name().equals(user) || it.approvers().contains(user)));
  }

  @Override
  protected Next reconcile(Reconciliation<AccessRequestResource> pass) {
    try {
      var stored = requests.decode(pass.object()).orElse(null);
      if (stored == null) {
        return reconcileUnreadable(pass);
      }
      // Before the pass reads anything, so that no change can fall between the two.
      if (stored.request().state().isOpen()) {
        open.put(pass.name(), stored.request());
      } else {
        open.remove(pass.name());
      }
      return reconcile.run(stored);
    } catch (Unavailable e) {
      if (!caches.connection().isClosed()) {
        LOG.warn("Cannot reconcile AccessRequest {}: {}", pass.name(), e.getMessage());
      }
      return Next.RETRY;
    }
  }

  @Override
  protected void forget(ObjectName name) {
    open.remove(name);
    reconcile.forget(HubRequests.idOf(name));
  }

  private Next reconcileUnreadable(Reconciliation<AccessRequestResource> pass) {
    forget(pass.name());
    var resource = pass.object();
    var now = fleet.clock().instant();
    var request = new UnreadableRequest(Api.time(resource.getMetadata().getCreationTimestamp()));
    return switch (request.decide(now)) {
      case UnreadableRequest.Delete _ -> {
        var _ = caches.connection().client().delete(resource);
        yield Next.REST;
      }
      case UnreadableRequest.Keep(var state, var readiness, var until) -> {
        long generation = Api.generationOf(resource);
        var conditions = Conditions.of(readiness, generation, resource.getStatus(), now);
        pass.writeStatus(
            new AccessRequestStatus(
                generation, state.toString(), null, null, null, null, null, conditions));
        yield Next.at(Optional.of(until), now);
      }
    };
  }

  private void wakeOpenIn(String namespace) {
    wakeOpen(request -> request.id().fleet().value().equals(namespace));
  }

  private void wakeOpen(Predicate<AccessRequest> concerned) {
    open.forEach(
        (name, request) -> {
          if (concerned.test(request)) {
            wake(name);
          }
        });
  }
}
