package dev.fleetwarden.application.lock;

import static dev.fleetwarden.application.Await.soon;
import static dev.fleetwarden.application.lock.AccessModel.MEMBERS;
import static dev.fleetwarden.application.lock.AccessModel.USERS;
import static dev.fleetwarden.application.request.RequestFixture.FLEET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.delivery.registry.FakeFleet;
import dev.fleetwarden.application.delivery.registry.FakeMember;
import dev.fleetwarden.application.lock.AccessModel.Grant;
import dev.fleetwarden.application.request.AnswerRequest.Answer;
import dev.fleetwarden.application.request.RequestFixture;
import dev.fleetwarden.application.request.StoredRequest;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.admission.Family;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.object.Write;
import dev.fleetwarden.domain.delivery.ownership.LockedUsers;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.lifecycle.Suspension;
import dev.fleetwarden.domain.lock.OwnIdentity;
import dev.fleetwarden.domain.rbac.Binding;
import dev.fleetwarden.domain.rbac.BindingContent;
import dev.fleetwarden.domain.rbac.RbacCatalog;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.rbac.RoleContent;
import dev.fleetwarden.domain.rbac.RoleRef;
import dev.fleetwarden.domain.rbac.Scope;
import dev.fleetwarden.domain.rbac.Subject;
import dev.fleetwarden.domain.rbac.Window;
import dev.fleetwarden.domain.request.AccessPolicy;
import dev.fleetwarden.domain.request.RequestId;
import dev.fleetwarden.domain.request.RequestRefused;
import dev.fleetwarden.domain.request.RequestTerms;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random events, each of which happens both to the product and to an {@link AccessModel}. */
final class AccessHistory implements AutoCloseable {
  private static final Instant START = Instant.parse("2027-01-01T09:00:00Z");

  /** No deadline is a multiple of it, so the seconds that a test takes decide nothing. */
  private static final int TICK = 25;

  /** Each grant that a member was found to hold. */
  final Set<Grant> seen = new HashSet<>();

  /** What has happened, oldest first. */
  final List<String> events = new ArrayList<>();

  private final Random random;
  private final AccessModel model = new AccessModel();
  private final FakeHub hub = new FakeHub();
  private final FakeFleet fleet = new FakeFleet();
  private final Map<String, FakeMember> members = new TreeMap<>();
  private final Set<String> away = new HashSet<>();
  private final List<Backup> backups = new ArrayList<>();
  private final List<RequestId> asked = new ArrayList<>();
  private final long began = System.nanoTime();

  /** What the model has granted since the operator started, or was last at rest. */
  private final Set<Grant> due = ConcurrentHashMap.newKeySet();

  private final List<Grant> undue = new CopyOnWriteArrayList<>();
  private volatile int minutes;
  private FakeOperator operator;

  private record Backup(
      FakeHub.Backup objects,
      List<AccessModel.Entry> catalog,
      AccessModel.Offer offer,
      Set<String> locked) {}

  AccessHistory(long seed) {
    random = new Random(seed);
    for (var name : MEMBERS) {
      var member = fleet.add(name);
      member.serve(LockFixture.POLICIES, Family.VALIDATING.bindings(), OwnIdentity.KIND);
      for (var role : List.of("view", "edit")) {
        member.put(
            ObjectKey.of(RbacKinds.CLUSTER_ROLE, role),
            Metadata.NONE,
            RoleContent.allowing(List.of()));
      }
      RequestFixture.addNamespace(member, "payments", Labels.NONE);
      members.put(name, member);
    }
    setOffer(model.offer);
    editCatalog();
    backUp();
    start();
  }

  void step() {
    int dice = random.nextInt(20);
    if (dice == 0) {
      kill();
    } else if (dice == 1) {
      restore();
    } else {
      anyEvent();
      reconcile();
    }
    // Otherwise the next event meets this one's writes.
    if (random.nextBoolean()) {
      check();
    }
  }

  void reunite() {
    List.copyOf(away).forEach(this::toggle);
    check();
  }

  @Override
  public void close() {
    operator.close();
  }

  private void anyEvent() {
    switch (random.nextInt(10)) {
      case 0, 1 -> ask();
      case 2, 3, 4 -> answer(Answer.APPROVE);
      case 5 -> answer(pick(List.of(Answer.DENY, Answer.REVOKE, Answer.REVOKE)));
      default -> eventThatNeedsNoOperator();
    }
  }

  private void eventThatNeedsNoOperator() {
    switch (random.nextInt(9)) {
      case 0 -> lock(pick(USERS));
      case 1, 2 -> unlock(pick(model.locked.isEmpty() ? USERS : List.copyOf(model.locked)));
      case 3 -> editCatalog();
      case 4 -> editOffer();
      case 5 -> passTime();
      case 6 -> backUp();
      default -> toggle(pick(MEMBERS));
    }
  }

  private void ask() {
    var user =
        pick(
            random.nextInt(4) == 0 || model.offer.requesters().isEmpty()
                ? USERS
                : model.offer.requesters());
    if (model.open.size() >= 8) {
      // The model knows nothing of a person's limits.
      return;
    }
    var request = new AccessModel.Request(user, pick(MEMBERS), pick(List.of(30, 60, 120)));
    events.add("%s asks for %d minutes on %s".formatted(user, request.length, request.member));
    var terms =
        new RequestTerms(
            new MemberName(request.member),
            "edit",
            Optional.of("payments"),
            Duration.ofMinutes(request.length),
            "INC-" + events.size());
    Supplier<StoredRequest> asking =
        () -> operator.asking.ask(person(user), FLEET, terms, Optional.empty());
    if (model.allows(request)) {
      asked.add(asking.get().request().id());
      model.ask(asked.getLast().name(), request);
    } else {
      assertThatThrownBy(asking::get).isInstanceOf(RequestRefused.class);
    }
  }

  /** Anybody answers one of the latest requests, whatever has become of it. */
  private void answer(Answer answer) {
    if (asked.isEmpty()) {
      return;
    }
    var id = pick(asked.subList(Math.max(0, asked.size() - 2), asked.size()));
    var user = pick(USERS);
    events.add(user + " tries to " + answer.verb() + " request " + asked.indexOf(id));
    switch (answer) {
      case APPROVE -> model.approve(id.name(), user);
      case DENY -> model.deny(id.name(), user);
      case REVOKE -> model.revoke(id.name(), user);
    }
    try {
      hub.requests
          .find(id)
          .ifPresent(stored -> operator.answering.run(stored, person(user), answer, ""));
    } catch (RequestRefused e) {
      events.add("refused: " + e.getMessage());
    }
  }

  private void lock(String user) {
    events.add("lock " + user);
    model.locked.add(user);
    hub.lock(user);
  }

  private void unlock(String user) {
    events.add("unlock " + user);
    model.locked.remove(user);
    hub.unlock(user);
  }

  private void editCatalog() {
    var expiry = OptionalInt.of(model.now + 40);
    setCatalog(
        some(
            List.of(
                new AccessModel.Entry("standing", some(USERS), OptionalInt.empty()),
                new AccessModel.Entry("expiring", some(USERS), expiry))));
  }

  private void setCatalog(List<AccessModel.Entry> entries) {
    events.add("the catalog is " + entries);
    model.catalog = entries;
    hub.catalog = new RbacCatalog(entries.stream().map(AccessHistory::binding).toList());
  }

  private void editOffer() {
    setOffer(
        new AccessModel.Offer(
            random.nextInt(8) == 0,
            random.nextInt(4) == 0 ? List.of(pick(MEMBERS)) : MEMBERS,
            some(USERS),
            some(USERS),
            pick(List.of(0, 1, 1, 2)),
            pick(List.of(60, 120, 120))));
  }

  private void setOffer(AccessModel.Offer offer) {
    events.add("the policy is " + offer);
    model.offer = offer;
    hub.groups.put(FLEET, "sre", offer.requesters().toArray(String[]::new));
    hub.groups.put(FLEET, "leads", offer.approvers().toArray(String[]::new));
    hub.policies.put(
        new AccessPolicy(
            FLEET,
            "oncall",
            offer.members().equals(MEMBERS)
                ? LabelSelector.EVERYTHING
                : LabelSelector.matching(Member.NAME_LABEL, offer.members().getFirst()),
            List.of(Subject.group("sre")),
            List.of(Subject.group("leads")),
            offer.approvals(),
            List.of("edit"),
            Scope.of(List.of("payments"), null),
            Duration.ofMinutes(offer.longest()),
            Optional.empty(),
            offer.withdrawn() ? Suspension.DELIBERATE : Suspension.NONE));
    if (offer.withdrawn() && random.nextBoolean()) {
      hub.policies.remove(FLEET, "oncall");
    }
  }

  private void passTime() {
    model.now += TICK;
    minutes = model.now;
    events.add("it is minute " + minutes);
    // The engine's timers count real time, so something else must have it look at the clock.
    members.values().forEach(member -> member.list(RbacKinds.CLUSTER_ROLE, null));
  }

  private void toggle(String member) {
    boolean leaves = !away.remove(member) && away.add(member);
    events.add(member + (leaves ? " goes away" : " returns"));
    members.get(member).setDown(leaves);
  }

  private void backUp() {
    events.add("backup " + backups.size());
    backups.add(new Backup(hub.backUp(), model.catalog, model.offer, Set.copyOf(model.locked)));
  }

  /** In the middle of an event's writes. More happens before the next operator starts. */
  private void kill() {
    operator.dieAfter(random.nextInt(4));
    anyEvent();
    reconcile();
    soon().until(() -> operator.isDead() || operator.isAtRest());
    events.add("the operator is killed");
    operator.close();
    for (int left = random.nextInt(4); left > 0; left--) {
      eventThatNeedsNoOperator();
    }
    start();
  }

  /** The members have every lock by then, for one that only the lost hub knew is lost with it. */
  private void restore() {
    reunite();
    operator.close();
    var backup = pick(backups);
    events.add("restore of backup " + backups.indexOf(backup));
    hub.restore(backup.objects(), random.nextBoolean());
    setCatalog(backup.catalog());
    setOffer(backup.offer());
    model.locked.addAll(backup.locked());
    model.open.clear();
    if (random.nextBoolean()) {
      toggle(pick(MEMBERS));
    }
    start();
    check();
  }

  private void start() {
    events.add("an operator starts");
    due.clear();
    InstantSource clock = () -> at(minutes).plusNanos(System.nanoTime() - began);
    operator = new FakeOperator(hub, fleet, clock, this::witness);
    reconcile();
  }

  private void reconcile() {
    model.review();
    due.addAll(model.grants());
    operator.reconcile();
  }

  /** A grant that is taken back a moment later would escape {@link #check}. */
  private void witness(MemberId id, Write write) {
    var member = id.name().value();
    var held = held(member);
    write.projection().stream()
        .flatMap(object -> grantsOf(member, object))
        .filter(grant -> !held.contains(grant) && !due.contains(grant))
        .forEach(undue::add);
  }

  /** Each member that answers comes to hold exactly what the model grants. */
  private void check() {
    var grants = model.grants();
    soon()
        .untilAsserted(
            () -> {
              operator.reconcile();
              assertThat(operator.isAtRest()).as("the engine is at rest").isTrue();
              assertThat(hub.lockedUsers()).as("the hub's locks").isEqualTo(model.locked);
              MEMBERS.stream()
                  .filter(member -> !away.contains(member))
                  .forEach(member -> check(member, grants));
            });
    assertThat(undue).as("granted with no ground").isEmpty();
    assertThat(
            hub.requests.open().stream()
                .filter(stored -> stored.request().genuine())
                .map(stored -> stored.request().id().name()))
        .as("the open requests")
        .containsExactlyInAnyOrderElementsOf(model.open.keySet());
    due.retainAll(grants);
  }

  private void check(String member, Set<Grant> grants) {
    var held = held(member);
    assertThat(held)
        .as("held on " + member)
        .containsExactlyInAnyOrderElementsOf(
            grants.stream().filter(grant -> grant.member().equals(member)).toList());
    seen.addAll(held);
    for (var kind :
        List.of(LockedUsers.RECORDS, LockFixture.POLICIES, Family.VALIDATING.bindings())) {
      assertThat(
              objects(member, kind, "")
                  .filter(it -> it.key().name().startsWith("fleetwarden-lock-")))
          .as("the locks' %s on %s", kind, member)
          .hasSize(hub.locks.size());
    }
  }

  private Set<Grant> held(String member) {
    return Stream.concat(
            objects(member, RbacKinds.CLUSTER_ROLE_BINDING, ""),
            objects(member, RbacKinds.ROLE_BINDING, "payments"))
        .flatMap(object -> grantsOf(member, object))
        .collect(Collectors.toSet());
  }

  private Stream<LiveObject> objects(String name, ResourceKind kind, String namespace) {
    var member = members.get(name);
    return member.names().stream()
        .distinct()
        .flatMap(each -> member.find(new ObjectKey(kind, namespace, each)).stream());
  }

  private static Stream<Grant> grantsOf(String member, LiveObject object) {
    var key = object.key();
    return object.content() instanceof BindingContent(var role, var subjects)
        ? subjects.stream()
            .map(user -> new Grant(member, key.name(), role.name(), key.namespace(), user.name()))
        : Stream.empty();
  }

  private static Binding binding(AccessModel.Entry entry) {
    return new Binding(
        entry.name(),
        RoleRef.clusterRole("view"),
        Optional.empty(),
        entry.users().stream().map(Subject::user).toList(),
        Scope.CLUSTER,
        new Window(
            Optional.empty(), entry.expiresAt().stream().mapToObj(AccessHistory::at).findAny()));
  }

  private static Instant at(int minute) {
    return START.plus(Duration.ofMinutes(minute));
  }

  private static Person person(String user) {
    return new Person(user, Set.of());
  }

  private <T> T pick(List<T> all) {
    return all.get(random.nextInt(all.size()));
  }

  private <T> List<T> some(List<T> all) {
    return all.stream().filter(_ -> random.nextInt(4) > 0).toList();
  }
}
