package dev.fleetwarden.application.project;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.application.delivery.DeliveryEngine;
import dev.fleetwarden.application.delivery.DeliveryListener;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.application.runtime.Pacing;
import dev.fleetwarden.application.runtime.WorkQueue;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.outcome.Outcome;
import dev.fleetwarden.domain.delivery.placement.DesiredState;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.fleet.ConnectionState;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberStatus;
import dev.fleetwarden.domain.project.Allocation;
import dev.fleetwarden.domain.project.Allocator;
import dev.fleetwarden.domain.project.IdLedger;
import dev.fleetwarden.domain.project.NamespaceListing;
import dev.fleetwarden.domain.project.ProjectAnnotations;
import dev.fleetwarden.domain.project.ProjectPolicy;
import dev.fleetwarden.domain.status.Readiness;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * Gives namespaces their IDs. A pass over a fleet reads its members, decides, stores the ledger,
 * and only then hands that ledger to the engine, which does the annotating.
 */
public final class AllocateProjects implements AutoCloseable {
  private static final Set<ResourceKind> NAMESPACES = Set.of(ResourceKind.NAMESPACE);

  private final FleetRegistry registry;
  private final DeliveryEngine engine;
  private final IdLedgerStore store;
  private final InstantSource clock;
  private final Map<FleetName, List<Intent>> wanted = new ConcurrentHashMap<>();
  private final Map<FleetName, IdLedgerStore.Stored> ledgers = new ConcurrentHashMap<>();
  private final Pacing<FleetName> pacing;
  private final Set<PolicyId> published = ConcurrentHashMap.newKeySet();
  private final Map<PolicyId, ProjectProgress> progress = new ConcurrentHashMap<>();
  private final Set<PolicyId> settledOnce = ConcurrentHashMap.newKeySet();
  private final List<Consumer<ProjectProgress>> listeners = new CopyOnWriteArrayList<>();
  private final WorkQueue<FleetName> passes = new WorkQueue<>("projects", this::pass);

  public AllocateProjects(
      FleetRegistry registry, DeliveryEngine engine, IdLedgerStore store, InstantSource clock) {
    this.registry = registry;
    this.engine = engine;
    this.store = store;
    this.clock = clock;
    pacing = new Pacing<>(clock);
    var wakeups = new Wakeups();
    registry.subscribe(wakeups);
    engine.subscribe(wakeups);
  }

  /**
   * Says what all of a fleet's ProjectPolicies are. Enrol its members first.
   *
   * @param intents an active one holds {@link ProjectAnnotations#of}
   */
  public void publish(FleetName fleet, List<Intent> intents) {
    var sorted = intents.stream().sorted(Comparator.comparing(Intent::id)).toList();
    var before = sorted.isEmpty() ? wanted.remove(fleet) : wanted.put(fleet, sorted);
    if (!sorted.equals(requireNonNullElse(before, List.of()))) {
      passes.add(fleet);
    }
  }

  /** The listener hears of each change of a policy's progress. It must not block. */
  public void subscribe(Consumer<ProjectProgress> listener) {
    listeners.add(listener);
  }

  /** The latest of each policy, which may be of an earlier generation. */
  public Map<PolicyId, ProjectProgress> progress() {
    return Collections.unmodifiableMap(progress);
  }

  /** What the policy's status should tell; empty to leave it as it is. */
  public Optional<ProjectProgress> toReport(Intent intent, Optional<Readiness> stored) {
    return Optional.ofNullable(progress.get(intent.id()))
        .filter(latest -> latest.isAbout(intent))
        .filter(latest -> settledOnce.contains(intent.id()) || !latest.catchUp().keeps(stored));
  }

  @Override
  public void close() {
    passes.close();
  }

  private Next pass(FleetName fleet) {
    var intents = wanted.getOrDefault(fleet, List.of());
    retractAllBut(fleet, intents);
    // Read before the members, so that "synced" cannot be about namespaces that this pass missed.
    var outcomes =
        intents.stream().flatMap(intent -> engine.outcome(intent.id()).stream()).toList();
    var policies = intents.stream().flatMap(intent -> policyOf(intent).stream()).toList();
    var now = clock.instant();
    if (policies.isEmpty()) {
      ledgers.remove(fleet);
      pacing.forget(fleet);
    }
    var result = policies.isEmpty() ? AllocationResult.NOTHING : allocate(fleet, policies, now);
    for (var intent : intents) {
      var policy = policyOf(intent);
      var current =
          policy
              .map(each -> intent.with(new DesiredState.Active(result.annotations(each))))
              .orElse(intent);
      for (var outcome : outcomes) {
        if (outcome.intent().equals(current)) {
          var active = policy.map(each -> result.progress(each, outcome));
          report(active.orElse(new ProjectProgress(outcome, Optional.empty())));
        }
      }
      published.add(intent.id());
      engine.publish(current);
    }
    return result.fault().isPresent() ? Next.RETRY : Next.at(result.allocation().nextChange(), now);
  }

  private AllocationResult allocate(FleetName fleet, List<ProjectPolicy> policies, Instant now) {
    IdLedgerStore.Result known = ledgers.get(fleet);
    return switch (known == null ? store.load(fleet) : known) {
      case IdLedgerStore.Failed(var cause) -> AllocationResult.failed(IdLedger.UNKNOWN, cause);
      case IdLedgerStore.Stored basis -> {
        ledgers.put(fleet, basis);
        var allocation = decide(fleet, policies, basis.ledger(), now);
        yield switch (allocation.ledger().equals(basis.ledger())
            ? basis
            : store.save(fleet, allocation.ledger(), basis)) {
          case IdLedgerStore.Stored saved -> {
            ledgers.put(fleet, saved);
            yield new AllocationResult(allocation, Optional.empty());
          }
          case IdLedgerStore.Failed(Failure.Stale stale) -> {
            ledgers.remove(fleet);
            // A ledger that someone else has changed is not one to annotate from.
            yield known == null
                ? AllocationResult.failed(IdLedger.UNKNOWN, stale)
                : allocate(fleet, policies, now);
          }
          case IdLedgerStore.Failed(var cause) -> AllocationResult.failed(basis.ledger(), cause);
        };
      }
    };
  }

  private Allocation decide(
      FleetName fleet, List<ProjectPolicy> policies, IdLedger ledger, Instant now) {
    return pacing.timing(
        fleet, () -> Allocator.decide(policies, listNamespaces(fleet), ledger, now));
  }

  private List<NamespaceListing> listNamespaces(FleetName fleet) {
    return registry.fleet(fleet).members().values().stream()
        .filter(status -> !status.isDuplicate())
        .map(status -> new NamespaceListing(status.member(), namespacesOf(status)))
        .toList();
  }

  private Listing namespacesOf(MemberStatus status) {
    return status.connection() instanceof ConnectionState.Down down
        ? new Listing.Unreadable(Failure.unreachable(down.message()))
        : registry
            .link(status.id())
            .map(link -> link.observe(NAMESPACES).listing(ResourceKind.NAMESPACE))
            .orElse(Listing.PENDING);
  }

  private void report(ProjectProgress next) {
    var id = next.outcome().intent().id();
    var last = progress.get(id);
    if (!next.equals(last)
        && (last == null
            || !last.isAbout(next.outcome().intent())
            || !next.outcome().onlyRechecks(last.outcome()))) {
      progress.put(id, next);
      if (!next.isUnderWay()) {
        settledOnce.add(id);
      }
      listeners.forEach(listener -> listener.accept(next));
    }
  }

  private void retractAllBut(FleetName fleet, List<Intent> intents) {
    for (var id : List.copyOf(published)) {
      if (id.fleet().equals(fleet)
          && intents.stream().noneMatch(intent -> intent.id().equals(id))) {
        engine.retract(id);
        published.remove(id);
        progress.remove(id);
        settledOnce.remove(id);
      }
    }
  }

  private static Optional<ProjectPolicy> policyOf(Intent intent) {
    return intent.desiredState() instanceof DesiredState.Active(ProjectAnnotations annotations, _)
        ? Optional.of(annotations.policy())
        : Optional.empty();
  }

  private final class Wakeups implements FleetRegistry.Listener, DeliveryListener {
    @Override
    public void memberChanged(MemberId member) {
      soon(member.fleet());
    }

    @Override
    public void observed(MemberId member, ResourceKind kind) {
      if (NAMESPACES.contains(kind)) {
        soon(member.fleet());
      }
    }

    @Override
    public void folded(Outcome outcome) {
      if (published.contains(outcome.intent().id())) {
        soon(outcome.intent().id().fleet());
      }
    }

    private void soon(FleetName fleet) {
      if (wanted.containsKey(fleet)) {
        passes.addWithin(fleet, pacing.waitOf(fleet));
      }
    }
  }
}
