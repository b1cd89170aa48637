package dev.fleetwarden.hub.fleet;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.Conditions;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.api.fleet.MemberClusterStatus;
import dev.fleetwarden.api.fleet.Members;
import dev.fleetwarden.application.delivery.DeliveryListener;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.fleet.CheckRights;
import dev.fleetwarden.application.fleet.RightsReviewer;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.certificate.HubGrant;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.outcome.Outcome;
import dev.fleetwarden.domain.delivery.outcome.SyncState;
import dev.fleetwarden.domain.delivery.plan.Finding;
import dev.fleetwarden.domain.fleet.ClusterId;
import dev.fleetwarden.domain.fleet.ConnectionState;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.fleet.MemberStatus;
import dev.fleetwarden.domain.lifecycle.CatchUp;
import dev.fleetwarden.domain.rights.Impersonation;
import dev.fleetwarden.domain.rights.RequiredRight;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.kubeclient.control.Controller;
import dev.fleetwarden.kubeclient.control.ControllerOptions;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Writes each MemberCluster's status, and an event when its connection changes. */
public final class MemberStatusController extends Controller<MemberCluster> {
  /** Long enough for a healthy member to connect and be synced, which then costs one write. */
  private static final Duration SETTLING = Duration.ofMillis(300);

  /** A policy's change reaches every member at once, and their statuses must not slow it. */
  private static final Duration SETTLING_PER_MEMBER = Duration.ofMillis(2);

  private static final int MOST_MEMBERS_WAITED_FOR = 2500;

  private final FleetContext fleet;
  private final FleetRegistry registry;
  private final CheckRights rights;
  private final Map<MemberId, PolicyStates> policies = new ConcurrentHashMap<>();
  private final Map<MemberId, Integer> orphans = new ConcurrentHashMap<>();

  public MemberStatusController(FleetContext fleet, RightsReviewer reviewer) {
    super(fleet.caches(), ControllerOptions.of(MemberCluster.class));
    this.fleet = fleet;
    this.registry = fleet.registry();
    this.rights = new CheckRights(registry, reviewer, this::reportSoon);
    // Here already, for a policy's controller may start first.
    fleet.engine().subscribe(new Deliveries());
  }

  @Override
  protected void beforeFirstPass() {
    rights.start();
    registry.subscribe(
        new FleetRegistry.Listener() {
          @Override
          public void memberChanged(MemberId member) {
            if (registry.find(member).isEmpty()) {
              policies.remove(member);
              orphans.remove(member);
            }
            reportSoon(member);
          }
        });
  }

  @Override
  protected Next reconcile(Reconciliation<MemberCluster> pass) {
    report(pass.name(), SETTLING);
    return Next.REST;
  }

  @Override
  protected Next reconcileDeletion(Reconciliation<MemberCluster> pass) {
    return reconcile(pass);
  }

  @Override
  public void close() {
    super.close();
    rights.close();
  }

  private void reportSoon(MemberId member) {
    report(keyOf(member), SETTLING);
  }

  private void reportAfterDelivery(MemberId member) {
    int members = Math.min(registry.size(member.fleet()), MOST_MEMBERS_WAITED_FOR);
    report(keyOf(member), SETTLING.plus(SETTLING_PER_MEMBER.multipliedBy(members)));
  }

  private static ObjectName keyOf(MemberId member) {
    return new ObjectName(member.fleet().value(), member.name().value());
  }

  private PolicyStates policiesOn(MemberId member) {
    return policies.computeIfAbsent(
        member,
        _ ->
            new PolicyStates(objects().get(keyOf(member)).map(Members::policies).orElse(Map.of())));
  }

  @Override
  protected Optional<MemberClusterStatus> status(MemberCluster resource) {
    var id = Members.idOf(resource);
    var stored = Optional.ofNullable(resource.getStatus());
    var version = stored.map(MemberClusterStatus::kubernetesVersion);
    var server = stored.map(MemberClusterStatus::server);
    var memberStatus = registry.find(id).orElse(null);
    var missing = memberStatus == null ? null : rights.missing(memberStatus).orElse(null);
    if (memberStatus == null
        || missing == null
        || CatchUp.of(memberStatus.connection(), server).keeps(Conditions.ifCurrent(resource))) {
      return Optional.empty();
    }
    if (memberStatus.connection() instanceof ConnectionState.Connected connected) {
      version = Optional.of(connected.version().toString());
      server = Optional.of(connected.server());
    }
    var states = policiesOn(id).without(fleet.engine()::isMissing);
    long generation = Api.generationOf(resource);
    return Optional.of(
        new MemberClusterStatus(
            generation,
            version.orElse(null),
            server.orElse(null),
            memberStatus.cluster().map(ClusterId::value).orElse(null),
            orphans.getOrDefault(id, stored.map(MemberClusterStatus::orphans).orElse(0)),
            states.isEmpty() ? null : states,
            Conditions.of(
                rights
                    .unproven(memberStatus)
                    .map(Impersonation.Unproven::readiness)
                    .orElseGet(
                        () ->
                            RequiredRight.readinessOf(
                                memberStatus, missing, refusal(states), hasLeastRights(resource))),
                generation,
                resource.getStatus(),
                fleet.clock().instant())));
  }

  private static boolean hasLeastRights(MemberCluster resource) {
    return Api.annotation(resource, Members.CLUSTER_ROLE)
        .filter(HubGrant::isLeastRights)
        .isPresent();
  }

  private static Optional<String> refusal(List<MemberClusterStatus.PolicyState> states) {
    return states.stream()
        .flatMap(state -> Stream.ofNullable(state.failure()))
        .filter(failure -> failure.reason().equals(Words.pascalCase(Failure.Reason.FORBIDDEN)))
        .map(MemberClusterStatus.FirstFailure::message)
        .findFirst();
  }

  @Override
  protected void statusWritten(MemberCluster before, MemberCluster after) {
    var now = Conditions.current(after);
    if (now.hasReason(MemberStatus.Reason.CONNECTING)
        || Conditions.stored(before.getStatus())
            .filter(then -> then.reason().equals(now.reason()))
            .isPresent()) {
      return;
    }
    fleet.events().readiness(after, now);
  }

  private final class Deliveries implements DeliveryListener {
    @Override
    public void folded(Outcome outcome) {
      var findings = new HashMap<MemberName, List<Finding>>();
      // A missing right comes first, as the member's own condition tells of it.
      outcome.failures().stream()
          .sorted(
              Comparator.comparing(
                  each -> each.finding().failure().reason() != Failure.Reason.FORBIDDEN))
          .forEach(
              each ->
                  findings
                      .computeIfAbsent(each.member(), _ -> new ArrayList<>())
                      .add(each.finding()));
      update(outcome.intent().id(), outcome.states(), findings);
    }

    @Override
    public void retracted(PolicyId policy) {
      update(policy, Map.of(), Map.of());
    }

    @Override
    public void knownPoliciesChanged(MemberId member) {
      reportAfterDelivery(member);
    }

    @Override
    public void countedOrphans(MemberId member, int count) {
      orphans.put(member, count);
      reportSoon(member);
    }

    private void update(
        PolicyId policy,
        Map<MemberName, SyncState> states,
        Map<MemberName, List<Finding>> findings) {
      for (var memberStatus : registry.fleet(policy.fleet()).members().values()) {
        var name = memberStatus.id().name();
        if (policiesOn(memberStatus.id())
            .set(policy, states.get(name), findings.getOrDefault(name, List.of()))) {
          reportAfterDelivery(memberStatus.id());
        }
      }
    }
  }
}
