package dev.fleetwarden.application.delivery;

import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.delivery.registry.MemberLink;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.delivery.deletion.MemberInventory;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.ownership.KnownPolicies;
import dev.fleetwarden.domain.delivery.ownership.LockedUsers;
import dev.fleetwarden.domain.delivery.plan.Step;
import dev.fleetwarden.domain.delivery.policy.Assignment;
import dev.fleetwarden.domain.delivery.policy.DeliveryMode;
import dev.fleetwarden.domain.delivery.policy.PolicyDiff;
import dev.fleetwarden.domain.delivery.policy.PolicyKind;
import dev.fleetwarden.domain.delivery.policy.Report;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.delivery.snapshot.SnapshotDiff;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.KubernetesVersion;
import dev.fleetwarden.domain.fleet.MemberId;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one member to its assignments: observe, plan, write, and report what remains. A pass never
 * waits for the member, so news is acted on whatever is in flight.
 */
final class MemberWorker {
  static final Snapshot UNSEEN = new Snapshot(new KubernetesVersion(""), Map.of());

  private final MemberId id;
  private final AssignmentStore store = new AssignmentStore();
  private final FleetRegistry registry;
  private final PolicyDiff.Source diffs;
  private final InstantSource clock;
  private final Listener listener;
  private volatile Set<ResourceKind> watching = Set.of();
  private volatile boolean writing;
  private volatile boolean closed;
  private volatile Orphans orphans = Orphans.UNKNOWN;
  private volatile Set<PolicyId> orphanOwners = Set.of();

  /** Null until the member is let go. From then on it takes no assignment. */
  private final AtomicReference<@Nullable MemberInventory> parting = new AtomicReference<>();

  // Touched only from pass(), which never runs twice at once.
  private @Nullable LinkState linkState;
  private Snapshot observed = UNSEEN;
  private LockedUsers recorded = LockedUsers.NONE;
  private boolean abandoned;
  private int lastOrphans = -1;

  /** What lasts as long as one link. */
  private record LinkState(MemberLink link, Dispatcher writes, SyncScheduler scheduler) {}

  /** Called from any thread. */
  interface Listener extends DeliveryListener {
    void reported(PolicyId policy);

    /** Writes have been answered, which calls for another pass. */
    void answered(MemberId member);
  }

  MemberWorker(
      MemberId id,
      FleetRegistry registry,
      PolicyDiff.Source diffs,
      InstantSource clock,
      Listener listener) {
    this.id = id;
    this.registry = registry;
    this.diffs = diffs;
    this.clock = clock;
    this.listener = listener;
  }

  AssignmentStore store() {
    return store;
  }

  boolean watches(ResourceKind kind) {
    return watching.contains(kind);
  }

  /** True from a pass that finds steps until all that came of them has been reported. */
  boolean isWriting() {
    return writing;
  }

  /** The policies, missing ones too, that have objects on the member or may have. */
  Set<PolicyId> owners() {
    var owners = new HashSet<>(store.held());
    owners.addAll(orphanOwners);
    return owners;
  }

  Optional<MemberInventory> parting() {
    return Optional.ofNullable(parting.get());
  }

  void letGo() {
    parting.compareAndSet(
        null, new MemberInventory(owners(), false, MemberInventory.Expiries.REVOKING));
  }

  /** Sends nothing more. */
  void close() {
    closed = true;
  }

  Next pass(PolicyIndex index, LockedUsers locked, FleetName lockingFleet) {
    var link = registry.link(id).orElse(null);
    if (linkState != null && !linkState.link().equals(link)) {
      dropLinkState();
    }
    if (link == null) {
      store.forgetReports();
      return Next.REST;
    }
    var reassigned = store.takeNews();
    if (linkState == null || abandoned != parting().isPresent()) {
      abandoned = parting().isPresent();
      reassigned.addAll(store.assigned());
      reassigned.addAll(orphans.assignments().keySet());
      orphans = Orphans.UNKNOWN;
    }
    var current = linkState == null ? newLinkState(link) : linkState;
    try {
      return pass(current, reassigned, index, locked, lockingFleet);
    } catch (RuntimeException defect) {
      // News may have been lost on the way, so the retry starts afresh.
      dropLinkState();
      throw defect;
    }
  }

  private Next pass(
      LinkState current,
      Set<PolicyId> reassigned,
      PolicyIndex index,
      LockedUsers locked,
      FleetName lockingFleet) {
    var scheduler = current.scheduler();
    scheduler.collectResults();
    store.expected().forEach(this::watch);
    var watched = watching;
    var before = observed;
    observed = current.link().observe(watched);
    var changes = SnapshotDiff.between(before, observed);

    // To a member that is let go, each of the fleet's objects is an orphan.
    var knownPolicies = abandoned ? index.vacant() : index.of(id);
    if (!knownPolicies.equals(orphans.knownPolicies())) {
      scheduler.knownPoliciesChanged();
      orphans = orphans.carriedOverTo(knownPolicies);
    }
    if (!orphans.stillHold(changes, observed, index.kinds(), knownPolicies, id.fleet())) {
      findOrphans(index.kinds(), knownPolicies, reassigned);
    }
    for (var policy : reassigned) {
      assignmentOf(policy).ifPresentOrElse(scheduler::assign, () -> scheduler.dismiss(policy));
    }
    if (LockedUsers.areTouchedBy(changes)) {
      recorded = LockedUsers.recordedOn(observed, lockingFleet);
    }
    scheduler.setLocked(locked.and(recorded));
    scheduler.notice(changes, observed);
    scheduler.plan(observed, knownPolicies, clock.instant());

    if (scheduler.hasBacklog() || watching.size() > watched.size()) {
      return Next.after(Duration.ZERO);
    }
    if (current.writes().isIdle()) {
      scheduler.reportTheRest();
      forgetSelections(current);
      writing = false;
      if (abandoned && orphans.read() && scheduler.areInOrder()) {
        parting.set(new MemberInventory(orphanOwners, false, MemberInventory.Expiries.REVOKED));
      }
    }
    return Next.at(scheduler.reviewAt(), clock.instant());
  }

  private LinkState newLinkState(MemberLink link) {
    var events = new Events();
    var writes = new Dispatcher(link, events);
    linkState = new LinkState(link, writes, new SyncScheduler(writes, diffs, events));
    return linkState;
  }

  private void dropLinkState() {
    if (linkState != null) {
      linkState.writes().close();
    }
    linkState = null;
    observed = UNSEEN;
    recorded = LockedUsers.NONE;
    writing = false;
  }

  private Optional<Assignment> assignmentOf(PolicyId policy) {
    return store
        .assignment(policy)
        .filter(_ -> parting.get() == null)
        .or(() -> Optional.ofNullable(orphans.assignments().get(policy)));
  }

  /** Counts the orphans, and adds the owners that have come or gone to {@code reassigned}. */
  private void findOrphans(
      Set<PolicyKind> kinds, KnownPolicies knownPolicies, Set<PolicyId> reassigned) {
    var mode = abandoned ? new DeliveryMode.Abandon(false) : new DeliveryMode.Keep();
    var before = orphans.assignments().keySet();
    var found = Orphans.in(observed, kinds, knownPolicies, id.fleet(), mode);
    var after = found.assignments().keySet();
    orphans = found;
    found.footprints().values().forEach(this::watch);
    Stream.concat(before.stream(), after.stream())
        .filter(owner -> before.contains(owner) != after.contains(owner))
        .forEach(reassigned::add);
    if (!abandoned) {
      after.stream()
          .filter(owner -> !before.contains(owner))
          .forEach(owner -> listener.foundOrphansOf(owner, id));
    }
    if (found.complete()) {
      orphanOwners = after;
    }
    if (found.complete() && !abandoned && found.count() != lastOrphans) {
      lastOrphans = found.count();
      listener.countedOrphans(id, lastOrphans);
    }
  }

  private void watch(Set<ResourceKind> kinds) {
    if (!watching.containsAll(kinds)) {
      watching =
          Stream.concat(watching.stream(), kinds.stream()).collect(Collectors.toUnmodifiableSet());
    }
  }

  /** Each may cost a watch, and a parameter that is named after its content has many names. */
  private void forgetSelections(LinkState current) {
    var spent = new HashSet<ResourceKind>();
    for (var kind : watching) {
      if (kind.isNarrowed()
          && !current.scheduler().needs(kind)
          && store.expected().stream().noneMatch(kinds -> kinds.contains(kind))
          && orphans.footprints().values().stream().noneMatch(kinds -> kinds.contains(kind))) {
        spent.add(kind);
      }
    }
    if (!spent.isEmpty()) {
      watching =
          watching.stream()
              .filter(kind -> !spent.contains(kind))
              .collect(Collectors.toUnmodifiableSet());
      current.link().forget(spent);
    }
  }

  private final class Events implements SyncScheduler.Observer, Dispatcher.Observer {
    @Override
    public void needs(Set<ResourceKind> kinds) {
      watch(kinds);
    }

    @Override
    public void writing(Assignment assignment) {
      writing = true;
      // If the member goes down in mid-run, no report will say that it has objects.
      if (assignment.mode() instanceof DeliveryMode.Deliver) {
        store.presumeHeld(assignment.policy());
      }
    }

    @Override
    public void report(Report report) {
      if (store.file(report)) {
        listener.reported(report.assignment().policy());
      }
    }

    @Override
    public boolean isCurrent(Assignment assignment, MemberLink link) {
      return !closed
          && assignment.equals(assignmentOf(assignment.policy()).orElse(null))
          && link.equals(registry.link(id).orElse(null));
    }

    @Override
    public void wrote(
        Assignment assignment, Step step, WriteRecord.Trigger trigger, Optional<Failure> failure) {
      listener.wrote(new WriteRecord(id, assignment, step, trigger, failure));
    }

    @Override
    public void wake() {
      listener.answered(id);
    }
  }
}
