package dev.fleetwarden.application.delivery;

import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.application.runtime.WorkQueue;
import dev.fleetwarden.domain.delivery.deletion.MemberInventory;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.outcome.Outcome;
import dev.fleetwarden.domain.delivery.ownership.LockedUsers;
import dev.fleetwarden.domain.delivery.placement.DesiredState;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.delivery.placement.Placement;
import dev.fleetwarden.domain.delivery.placement.PolicyTarget;
import dev.fleetwarden.domain.delivery.policy.DeliveryMode;
import dev.fleetwarden.domain.delivery.policy.PolicyKind;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberStatus;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Delivers policies to the members of a registry, and keeps them there. Callers publish intents and
 * hear outcomes; they never talk to a member. A member that is not enrolled is not counted, so
 * enrol a fleet before publishing to it.
 */
public final class DeliveryEngine implements AutoCloseable {
  private final FleetRegistry registry;
  private final InstantSource clock;
  private final Function<MemberId, FleetName> lockingFleet;
  private final List<DeliveryListener> listeners = new CopyOnWriteArrayList<>();
  private final Map<PolicyId, Published> policies = new ConcurrentHashMap<>();
  private final Map<FleetName, Set<PolicyId>> byFleet = new ConcurrentHashMap<>();
  private final Map<MemberId, MemberWorker> workers = new ConcurrentHashMap<>();
  private final PolicyDiffCache diffs = new PolicyDiffCache();
  private final WorkQueue<PolicyId> placing = new WorkQueue<>("policy", this::place);
  private final WorkQueue<MemberId> working = new WorkQueue<>("member", this::work);
  private final FleetLocks locks = new FleetLocks();
  private volatile PolicyIndex index = PolicyIndex.NONE;

  public DeliveryEngine(FleetRegistry registry, InstantSource clock) {
    this(registry, clock, MemberId::fleet);
  }

  /** {@code lockingFleet} names the fleet whose records of locks count on a member. */
  public DeliveryEngine(
      FleetRegistry registry, InstantSource clock, Function<MemberId, FleetName> lockingFleet) {
    this.lockingFleet = lockingFleet;
    this.registry = registry;
    this.clock = clock;
    registry.subscribe(new Wakeups());
  }

  public void subscribe(DeliveryListener listener) {
    listeners.add(listener);
  }

  /** Adds a policy, or replaces what was said of it. */
  public void publish(Intent intent) {
    policies.computeIfAbsent(
                intent.id(), _ -> new Published(intent, index.soleMemberOf(intent.id())))
            .intent =
        intent;
    byFleet
        .computeIfAbsent(intent.id().fleet(), _ -> ConcurrentHashMap.newKeySet())
        .add(intent.id());
    placing.add(intent.id());
  }

  /**
   * Begins to read what a policy will need of its members, while it may not be published yet.
   *
   * @return to run if it will not be published after all
   */
  public Runnable readAhead(Intent intent) {
    var reading = new ArrayList<MemberId>();
    if (intent.desiredState() instanceof DesiredState.Active(var policy, _)) {
      var needs = intent.assign(new DeliveryMode.Deliver(policy)).needs(MemberWorker.UNSEEN);
      for (var status : registry.fleet(intent.id().fleet()).members().values()) {
        var worker = worker(status.id());
        if (intent.options().selects(status.member())
            && !needs.stream().allMatch(worker::watches)) {
          worker.store().expect(intent.id(), needs);
          reading.add(status.id());
        }
      }
    }
    reading.forEach(working::add);
    return () -> {
      reading.forEach(member -> worker(member).store().stopExpecting(intent.id()));
      reading.forEach(working::add);
    };
  }

  /** Forgets a policy and touches nothing: whatever it has on members stays. */
  public void retract(PolicyId policy) {
    if (policies.remove(policy) != null) {
      byFleet.getOrDefault(policy.fleet(), new HashSet<>()).remove(policy);
      placing.add(policy);
    }
  }

  /**
   * Says which policies of a kind exist, in all fleets. Objects of any other owner of that kind are
   * then orphans: they are counted, can be adopted, and still expire.
   */
  public synchronized void setExistingPolicies(PolicyKind kind, Set<PolicyId> existing) {
    var before = index;
    index = before.with(kind, existing);
    for (var fleet : registry.fleetNames()) {
      if (!before.kinds().equals(index.kinds()) || !before.of(fleet).equals(index.of(fleet))) {
        // A new policy is about to be published, and that calls for a pass anyway.
        boolean canWait = index.of(fleet).onlyAddsTo(before.of(fleet));
        var wait = canWait ? Batching.ofAnswers(registry.size(fleet)) : Duration.ZERO;
        registry.fleet(fleet).members().values().forEach(it -> knownPoliciesChanged(it.id(), wait));
      }
    }
  }

  /**
   * Says which policies exist for this member alone, beside those of {@link #setExistingPolicies}.
   * One that is published afterwards costs no other member any work, and its objects are orphans on
   * any other.
   */
  public synchronized void setConfinedPolicies(MemberId member, Set<PolicyId> existing) {
    index = index.withConfined(member, existing);
    knownPoliciesChanged(member, Duration.ZERO);
  }

  /** Leaves these users out of every policy of the fleet, whatever state that is in. */
  public void setLockedUsers(FleetName fleet, LockedUsers users) {
    if (locks.set(fleet, users)) {
      workOn(fleet);
    }
  }

  /**
   * Writes nothing from now on, for somebody may be locked.
   *
   * @return to run once {@link #setLockedUsers} has told of every fleet
   */
  public Runnable awaitLocks() {
    locks.setKnown(false);
    return () -> {
      locks.setKnown(true);
      registry.fleetNames().forEach(this::workOn);
    };
  }

  /**
   * Says that the member had the policy's objects before a restart; it counts until the member
   * answers.
   */
  public void presumeHeld(MemberId member, PolicyId policy) {
    worker(member).store().presumeHeld(policy);
  }

  /** Whether a policy selects the member, or still has objects on it. */
  public boolean isConcerned(MemberId member) {
    return policiesOf(member.fleet()).stream()
        .flatMap(policy -> outcome(policy).stream())
        .anyMatch(outcome -> outcome.states().containsKey(member.name()));
  }

  /** What the member has of its fleet's policies, or may have. */
  public MemberInventory inventory(MemberId member) {
    var worker = workers.get(member);
    if (worker == null) {
      return new MemberInventory(Set.of(), false, MemberInventory.Expiries.UNTOUCHED);
    }
    var owners = worker.owners();
    return worker
        .parting()
        .orElseGet(
            () ->
                new MemberInventory(
                    owners,
                    owners.stream().anyMatch(this::isPending),
                    MemberInventory.Expiries.UNTOUCHED));
  }

  /**
   * Takes the member out of every policy, and revokes what has an end, for nobody will watch it.
   * The rest stays. This lasts until the member is removed from the registry.
   */
  public void letGo(MemberId member) {
    worker(member).letGo();
    wake(member);
  }

  /** Whether a full listing has shown that the policy does not exist. */
  public boolean isMissing(PolicyId policy) {
    return index.of(policy.fleet()).lacks(policy, policy.fleet())
        && index.soleMemberOf(policy).isEmpty();
  }

  /** The latest outcome, which may be of an earlier intent. */
  public Optional<Outcome> outcome(PolicyId policy) {
    return Optional.ofNullable(policies.get(policy)).map(published -> published.outcome);
  }

  /**
   * Whether each policy's outcome is its last word, until a member or the clock changes it. An
   * answer alone does not show that, for one policy's writes can give another more to do.
   */
  public boolean isAtRest() {
    return workers.values().stream().noneMatch(MemberWorker::isWriting)
        && policies.values().stream().allMatch(this::isFinal);
  }

  /** How many members are being worked on. */
  public int busyMembers() {
    return (int)
        workers.entrySet().stream()
            .filter(each -> each.getValue().isWriting() || working.isRunning(each.getKey()))
            .count();
  }

  @Override
  public void close() {
    placing.close();
    working.close();
    workers.values().forEach(MemberWorker::close);
  }

  private Next place(PolicyId id) {
    var published = policies.get(id);
    if (published == null) {
      for (var status : registry.fleet(id.fleet()).members().values()) {
        if (worker(status.id()).store().dismiss(id)) {
          working.add(status.id());
        }
      }
      diffs.forget(id);
      listeners.forEach(listener -> listener.retracted(id));
      return Next.REST;
    }
    var intent = published.intent;
    var statuses = membersOf(published);
    var targets = new ArrayList<PolicyTarget>(statuses.size());
    var stores = new ArrayList<AssignmentStore>(statuses.size());
    for (var status : statuses) {
      var worker = worker(status.id());
      if (takesPart(status, worker)) {
        targets.add(worker.store().target(status, intent));
        stores.add(worker.store());
      } else {
        worker.store().dismiss(id);
      }
    }
    var now = clock.instant();
    var placement = published.placement.next(intent, targets, now);
    published.placement = placement;
    for (int i = 0; i < targets.size(); i++) {
      if (stores.get(i).assign(placement.of(targets.get(i)))) {
        working.add(targets.get(i).memberStatus().id());
      }
    }
    var outcome = Outcome.of(intent, targets, placement);
    if (!outcome.equals(published.outcome)) {
      published.outcome = outcome;
      listeners.forEach(listener -> listener.folded(outcome));
    }
    return Next.at(placement.nextChange(), now);
  }

  private Collection<MemberStatus> membersOf(Published published) {
    return published
        .soleMember
        .<Collection<MemberStatus>>map(member -> registry.find(member).stream().toList())
        .orElseGet(() -> registry.fleet(published.intent.id().fleet()).members().values());
  }

  private void knownPoliciesChanged(MemberId member, Duration within) {
    working.addWithin(member, within);
    listeners.forEach(listener -> listener.knownPoliciesChanged(member));
  }

  private static boolean takesPart(MemberStatus status, MemberWorker worker) {
    return !status.isDuplicate() && worker.parting().isEmpty();
  }

  private boolean isPending(PolicyId policy) {
    var published = policies.get(policy);
    return published == null
        ? !isMissing(policy)
        : published.intent.desiredState() instanceof DesiredState.Deleting;
  }

  private void wake(MemberId member) {
    working.add(member);
    var ofFleet = policiesOf(member.fleet());
    var wait = Batching.ofMemberChanges(registry.size(member.fleet()), ofFleet.size());
    ofFleet.forEach(policy -> placing.addWithin(policy, wait));
  }

  private void workOn(FleetName fleet) {
    var members = registry.fleet(fleet).members().values();
    var wait = Batching.ofLocks(members.size());
    members.forEach(status -> working.addWithin(status.id(), wait));
  }

  private void checkSoon(MemberId member) {
    // Few members have a policy of their own, and somebody is waiting to hear of it.
    int members = index.confined().containsKey(member) ? 1 : registry.size(member.fleet());
    working.addWithin(member, Batching.ofAnswers(members));
  }

  private boolean isFinal(Published published) {
    var outcome = published.outcome;
    if (outcome == null || !outcome.answered()) {
      return false;
    }
    var intent = published.intent;
    var placement = published.placement;
    var targets =
        membersOf(published).stream()
            .filter(status -> takesPart(status, worker(status.id())))
            .map(status -> worker(status.id()).store().target(status, intent))
            .toList();
    return targets.stream().allMatch(target -> placement.assignments().containsKey(target.name()))
        && outcome.equals(Outcome.of(intent, targets, placement));
  }

  private Next work(MemberId member) {
    if (registry.find(member).isEmpty()) {
      workers.remove(member);
      return Next.REST;
    }
    return locks
        .in(member.fleet())
        .map(locked -> worker(member).pass(index, locked, lockingFleet.apply(member)))
        .orElse(Next.REST);
  }

  private MemberWorker worker(MemberId member) {
    return workers.computeIfAbsent(
        member, _ -> new MemberWorker(member, registry, diffs, clock, new Broadcast()));
  }

  private Set<PolicyId> policiesOf(FleetName fleet) {
    return byFleet.getOrDefault(fleet, Set.of());
  }

  private static final class Published {
    final Optional<MemberId> soleMember;
    volatile Intent intent;
    volatile @Nullable Outcome outcome;
    volatile Placement placement = Placement.NONE;

    Published(Intent intent, Optional<MemberId> soleMember) {
      this.soleMember = soleMember;
      this.intent = intent;
    }
  }

  private final class Wakeups implements FleetRegistry.Listener {
    @Override
    public void memberChanged(MemberId member) {
      var worker = workers.get(member);
      if (worker != null && registry.link(member).isEmpty()) {
        worker.store().forgetReports();
      }
      if (worker != null && worker.parting().isPresent() && registry.find(member).isEmpty()) {
        // At once: the name may be enrolled anew before the member's queue has run.
        workers.remove(member);
      }
      wake(member);
    }

    @Override
    public void observed(MemberId member, ResourceKind kind) {
      var worker = workers.get(member);
      if (worker == null || !worker.watches(kind)) {
        return;
      }
      if (worker.isWriting()) {
        checkSoon(member);
      } else {
        working.add(member);
      }
    }
  }

  private final class Broadcast implements MemberWorker.Listener {
    @Override
    public void reported(PolicyId policy) {
      var published = policies.get(policy);
      boolean confined = published != null && published.soleMember.isPresent();
      placing.addWithin(policy, Batching.ofReports(confined ? 1 : registry.size(policy.fleet())));
    }

    @Override
    public void answered(MemberId member) {
      checkSoon(member);
    }

    @Override
    public void countedOrphans(MemberId member, int orphans) {
      listeners.forEach(listener -> listener.countedOrphans(member, orphans));
    }

    @Override
    public void foundOrphansOf(PolicyId missing, MemberId member) {
      listeners.forEach(listener -> listener.foundOrphansOf(missing, member));
    }

    @Override
    public void wrote(WriteRecord write) {
      listeners.forEach(listener -> listener.wrote(write));
    }
  }
}
