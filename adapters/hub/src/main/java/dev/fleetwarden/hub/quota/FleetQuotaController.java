package dev.fleetwarden.hub.quota;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.Conditions;
import dev.fleetwarden.api.delivery.Intents;
import dev.fleetwarden.api.delivery.PolicyType;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.api.fleet.Members;
import dev.fleetwarden.api.quota.FleetQuotaResource;
import dev.fleetwarden.api.quota.FleetQuotaStatus;
import dev.fleetwarden.api.quota.FleetQuotas;
import dev.fleetwarden.application.fleet.PublishPolicies;
import dev.fleetwarden.application.quota.LendQuotas;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.quota.FleetQuota;
import dev.fleetwarden.domain.quota.QuotaKind;
import dev.fleetwarden.hub.delivery.PolicyEvents;
import dev.fleetwarden.hub.fleet.FleetContext;
import dev.fleetwarden.hub.runtime.SystemNamespace;
import dev.fleetwarden.kubeclient.control.Controller;
import dev.fleetwarden.kubeclient.control.ControllerOptions;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.stream.Collectors;

/** Hands each FleetQuota to {@link LendQuotas}, holds its finalizer, and tells how it stands. */
public final class FleetQuotaController extends Controller<FleetQuotaResource> {
  /** A passing state that ends within this costs no status write. */
  private static final Duration SETTLING = Duration.ofMillis(750);

  private final FleetContext fleet;
  private final LendQuotas quotas;
  private final PolicyType<FleetQuotaResource> type;
  private final Map<ObjectName, Published> published = new ConcurrentHashMap<>();

  /** An intent holds the withdrawals that were stored when it was made, so it is made only once. */
  private record Published(String uid, Intent mapped, Intent resumed) {}

  public FleetQuotaController(FleetContext fleet, LendQuotas quotas, SystemNamespace system) {
    super(
        fleet.caches(),
        ControllerOptions.of(FleetQuotaResource.class).withFinalizer(Intents.FINALIZER));
    this.fleet = fleet;
    this.quotas = quotas;
    type = FleetQuotas.sparing(system.name());
  }

  /** With a member missing, what it holds could be lent again. */
  @Override
  protected List<Future<?>> prerequisites() {
    return List.of(fleet.counted(), objects().synced());
  }

  @Override
  protected void beforeFirstPass() {
    quotas.subscribe(
        progress -> {
          var id = progress.intent().id();
          var name = new ObjectName(id.fleet().value(), id.name());
          if (progress.outcome().gone()) {
            wake(name);
          } else {
            report(name, progress.isUnderWay() ? SETTLING : Duration.ZERO);
          }
        });
    new PublishPolicies(fleet.engine())
        .resume(
            tellWhichExist(),
            caches.of(MemberCluster.class).list().stream().map(Members::stored).toList());
  }

  @Override
  protected Next reconcile(Reconciliation<FleetQuotaResource> pass) {
    // First, or a deletion could leave gates behind that nobody tends.
    if (!pass.hasFinalizer()) {
      pass.addFinalizer();
    }
    publish(pass.object());
    return Next.REST;
  }

  @Override
  protected Next reconcileDeletion(Reconciliation<FleetQuotaResource> pass) {
    if (quotas.release(publish(pass.object()))) {
      pass.removeFinalizer();
    }
    return Next.REST;
  }

  @Override
  protected boolean isForced(FleetQuotaResource resource) {
    return Intents.isForced(resource);
  }

  @Override
  protected void abandon(Reconciliation<FleetQuotaResource> pass) {
    super.abandon(pass);
    fleet
        .events()
        .warning(
            pass.object(),
            Api.LEFT_BEHIND,
            "Deleted, and its shares and gates stay on the members as orphans. fleetwarden prune removes them");
  }

  @Override
  protected void forget(ObjectName name) {
    published.remove(name);
    quotas.retract(new PolicyId(FleetQuota.NAME, new FleetName(name.namespace()), name.name()));
    tellWhichExist();
  }

  @Override
  protected Optional<FleetQuotaStatus> status(FleetQuotaResource resource) {
    return intentOf(resource)
        .flatMap(intent -> quotas.toReport(intent, Conditions.ifCurrent(resource)))
        .map(
            progress ->
                FleetQuotaStatus.of(
                    progress.outcome(),
                    progress.usage(),
                    resource.getStatus(),
                    fleet.clock().instant()));
  }

  @Override
  protected void statusWritten(FleetQuotaResource before, FleetQuotaResource after) {
    PolicyEvents.readiness(fleet.events(), before, after);
  }

  private Intent publish(FleetQuotaResource resource) {
    var known = intentOf(resource);
    if (known.isPresent()) {
      return known.get();
    }
    var name = ObjectName.of(resource);
    var mapped = type.intentOf(resource);
    var status = Optional.ofNullable(resource.getStatus()).map(FleetQuotaStatus::shared);
    var resumed = Intents.resumed(mapped, resource, status);
    published.put(name, new Published(resource.getMetadata().getUid(), mapped, resumed));
    tellWhichExist();
    quotas.publish(resumed);
    report(name, SETTLING);
    return resumed;
  }

  private Optional<Intent> intentOf(FleetQuotaResource resource) {
    return Optional.ofNullable(published.get(ObjectName.of(resource)))
        .filter(known -> known.uid().equals(resource.getMetadata().getUid()))
        .filter(known -> known.mapped().equals(type.intentOf(resource)))
        .map(Published::resumed);
  }

  private synchronized Set<PolicyId> tellWhichExist() {
    var existing = objects().list().stream().map(Intents::idOf).collect(Collectors.toSet());
    fleet.engine().setExistingPolicies(QuotaKind.ANY, existing);
    return existing;
  }
}
