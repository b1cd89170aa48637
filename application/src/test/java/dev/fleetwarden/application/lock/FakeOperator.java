package dev.fleetwarden.application.lock;

import static dev.fleetwarden.application.request.RequestFixture.FLEET;

import dev.fleetwarden.application.access.signin.FakeSessions;
import dev.fleetwarden.application.delivery.DeliveryEngine;
import dev.fleetwarden.application.delivery.EngineFixture;
import dev.fleetwarden.application.delivery.registry.FakeFleet;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.delivery.registry.MemberLink;
import dev.fleetwarden.application.delivery.registry.WriteResult;
import dev.fleetwarden.application.request.AnswerRequest;
import dev.fleetwarden.application.request.AskForAccess;
import dev.fleetwarden.application.request.ReconcileRequest;
import dev.fleetwarden.application.request.RequestContexts;
import dev.fleetwarden.application.request.RequestTargets;
import dev.fleetwarden.domain.delivery.object.Marks;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.object.Write;
import dev.fleetwarden.domain.delivery.ownership.LockedUsers;
import dev.fleetwarden.domain.delivery.placement.DeliveryOptions;
import dev.fleetwarden.domain.delivery.placement.DesiredState;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.ClusterId;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.lock.LockKind;
import dev.fleetwarden.domain.rbac.RbacCatalog;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * One operator process: the real engine and use cases, with {@link #reconcile} in place of the
 * controllers. Once it is closed, none of its writes reaches a member.
 */
final class FakeOperator implements AutoCloseable {
  private static final PolicyId CATALOG = EngineFixture.id("team");

  final AskForAccess asking;
  final AnswerRequest answering;

  private final FakeHub hub;
  private final BiConsumer<MemberId, Write> witness;
  private final FakeLocks locks = new FakeLocks();
  private final FakeLockStore restored = new FakeLockStore();
  private final Set<PolicyId> takenOver = new HashSet<>();
  private final Map<PolicyId, Intent> published = new HashMap<>();
  private final FleetRegistry registry;
  private final DeliveryEngine engine;
  private final RestoreLocks restorer;
  private final ReconcileRequest requests;
  private final Runnable locksAreKnown;
  private int writesLeft = Integer.MAX_VALUE;
  private boolean started;

  /** {@code witness} sees each write just before the member does. */
  FakeOperator(
      FakeHub hub, FakeFleet members, InstantSource clock, BiConsumer<MemberId, Write> witness) {
    this.hub = hub;
    this.witness = witness;
    registry =
        new FleetRegistry(
            (id, access, listener) -> new Fenced(id, members.connect(id, access, listener)));
    engine = new DeliveryEngine(registry, clock);
    locksAreKnown = engine.awaitLocks();
    restorer = new RestoreLocks(registry, engine, restored);
    var targets = new RequestTargets(registry, "system", () -> new ClusterId("hub"));
    var contexts =
        new RequestContexts(hub.policies, targets, hub.groups, locks, new FakeSessions(), clock);
    asking = new AskForAccess(hub.requests, hub.requests, contexts);
    answering = new AnswerRequest(hub.requests, contexts);
    requests = new ReconcileRequest(hub.requests, contexts, engine, (_, _) -> {});
    members.resolved().forEach(member -> member.enrolIn(registry));
    requests.resume(hub.requests.all());
  }

  /** One pass over everything. It does not wait for any member. */
  void reconcile() {
    restored.specs.forEach(
        (id, lock) -> {
          if (takenOver.add(id) && !hub.lockIds().contains(id)) {
            hub.locks.put(id, lock);
          }
        });
    var users = hub.lockedUsers();
    AccessModel.USERS.forEach(user -> locks.unlock(FLEET, user));
    users.forEach(user -> locks.lock(FLEET, user));
    engine.setLockedUsers(FLEET, new LockedUsers(users));
    if (!started) {
      started = true;
      locksAreKnown.run();
    }
    engine.setExistingPolicies(RbacCatalog.KIND, Set.of(CATALOG));
    engine.setExistingPolicies(LockKind.ANY, hub.lockIds());
    var everywhere = DeliveryOptions.selecting(LabelSelector.EVERYTHING);
    publish(
        new Intent(
            CATALOG,
            1,
            RbacCatalog.KIND,
            Marks.FLEETWARDEN,
            everywhere,
            new DesiredState.Active(hub.catalog)));
    hub.locks.forEach((id, lock) -> publish(lock.asIntent(id)));
    List.copyOf(hub.ending).forEach(this::withdraw);
    hub.requests.all().forEach(requests::run);
  }

  boolean isAtRest() {
    return engine.busyMembers() == 0 && engine.isAtRest() && engine.busyMembers() == 0;
  }

  synchronized void dieAfter(int writes) {
    writesLeft = writes;
  }

  synchronized boolean isDead() {
    return writesLeft == 0;
  }

  @Override
  public void close() {
    dieAfter(0);
    engine.close();
    restorer.close();
    registry.close();
  }

  private void withdraw(PolicyId lock) {
    var intent = LockKind.intent(lock, new DesiredState.Deleting(false));
    publish(intent);
    if (engine
        .outcome(lock)
        .filter(last -> last.intent().equals(intent) && last.gone())
        .isPresent()) {
      hub.ending.remove(lock);
      published.remove(lock);
      engine.retract(lock);
      engine.setExistingPolicies(LockKind.ANY, hub.lockIds());
    }
  }

  private void publish(Intent intent) {
    if (!intent.equals(published.put(intent.id(), intent))) {
      engine.publish(intent);
    }
  }

  private final class Fenced implements MemberLink {
    private final MemberId member;
    private final MemberLink link;

    Fenced(MemberId member, MemberLink link) {
      this.member = member;
      this.link = link;
    }

    @Override
    public Snapshot observe(Set<ResourceKind> kinds) {
      return link.observe(kinds);
    }

    @Override
    public WriteResult write(Write write) {
      synchronized (FakeOperator.this) {
        if (isDead()) {
          return new WriteResult.Failed(Failure.unreachable("the process is dead"));
        }
        writesLeft--;
        witness.accept(member, write);
        return link.write(write);
      }
    }

    @Override
    public Optional<Failure> dryRun(Write write) {
      return link.dryRun(write);
    }

    @Override
    public void close() {
      link.close();
    }
  }
}
