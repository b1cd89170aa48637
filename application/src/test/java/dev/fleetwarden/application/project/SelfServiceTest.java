package dev.fleetwarden.application.project;

import static dev.fleetwarden.application.Await.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.access.FakeGroups;
import dev.fleetwarden.application.delivery.registry.FakeFleet;
import dev.fleetwarden.application.delivery.registry.FakeMember;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.lock.FakeLocks;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.delivery.object.Content;
import dev.fleetwarden.domain.delivery.object.Marks;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.project.Block;
import dev.fleetwarden.domain.project.GeneratedValues;
import dev.fleetwarden.domain.project.Project;
import dev.fleetwarden.domain.project.ProjectDetails;
import dev.fleetwarden.domain.project.StoredProject;
import dev.fleetwarden.domain.rbac.BindingContent;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.rbac.RoleRef;
import dev.fleetwarden.domain.rbac.Subject;
import dev.fleetwarden.domain.request.RequestRefused;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelfServiceTest {
  private static final FleetName FLEET = FakeFleet.NAME;
  private static final Person ANN = new Person("ann", Set.of());
  private static final Person BOB = new Person("bob", Set.of("developers"));
  private static final Person EVE = new Person("eve", Set.of());

  private final FakeFleet fleet = new FakeFleet();
  private final FakeGroups groups = new FakeGroups();
  private final FakeLocks locks = new FakeLocks();
  private final FakeProjects hub = new FakeProjects();
  @AutoClose private final FleetRegistry registry = new FleetRegistry(fleet);
  private final FakeMember one = enrol("one");
  private final FakeMember two = enrol("two");
  private volatile Instant now = Instant.EPOCH;
  private final SelfService service = replica();

  @BeforeEach
  void offer() {
    groups.put(FLEET, "developers", "ann");
    hub.offers.add(FakeProjects.offer(FLEET, Subject.group("developers"), 3, Optional.empty()));
  }

  @Test
  void onlyRequestersWhoAreNotLockedAreOfferedAnything() {
    assertThat(service.offers().offersAnything(one.id(), ANN)).isTrue();
    assertThatThrownBy(() -> ask(EVE, "shop"))
        .hasMessageContainingAll("may not request", "Ask in #platform.");
    locks.lock(FLEET, "ann");
    assertThatThrownBy(() -> ask(ANN, "shop")).hasMessageContaining("may not request");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "default",
        "kube",
        "kube-x",
        "kubernetes",
        "openshift-x",
        "fleetwarden-system",
        "operator"
      })
  void reservedNamesAreRefused(String name) {
    assertThatThrownBy(() -> ask(ANN, name))
        .hasMessageContainingAll("reserved", "Ask in #platform.");
  }

  @Test
  void aNameIsJudgedOnEveryMemberThatAnswers() {
    two.put(ObjectKey.of(ResourceKind.NAMESPACE, "taken"), Metadata.NONE, new Content.None());
    two.put(
        ObjectKey.of(RbacKinds.CLUSTER_ROLE_BINDING, "old"),
        Metadata.NONE,
        new BindingContent(
            RoleRef.clusterRole("admin"),
            List.of(Subject.user("system:serviceaccount:bound:robot"))));
    hub.awaitedAccounts.add("listed");

    assertThatThrownBy(() -> ask(ANN, "taken")).hasMessageContaining("is taken");
    Stream.of("bound", "listed")
        .forEach(
            name ->
                assertThatThrownBy(() -> ask(ANN, name)).hasMessageContaining("service accounts"));
    ask(ANN, "bou");
    two.setDown(true);
    ask(ANN, "taken");
    assertThat(hub.requestedBy(FLEET, "ann")).hasSize(2);
  }

  @Test
  void requestsThatCannotSeeEachOthersProjectsKeepToTheLimit() {
    var refused = new AtomicInteger();
    // No project is stored until every request has been refused, or is about to store its own.
    var decided = new Phaser(20);
    hub.beforeCreate = decided::arriveAndAwaitAdvance;
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      IntStream.range(0, 20)
          .forEach(
              i ->
                  threads.execute(
                      () -> {
                        try {
                          ask(replica(), ANN, "shop-" + i);
                        } catch (RequestRefused _) {
                          refused.incrementAndGet();
                          decided.arriveAndDeregister();
                        }
                      }));
    }
    assertThat(hub.requestedBy(FLEET, "ann")).hasSize(3);
    assertThat(refused).hasValue(17);
  }

  @Test
  void whoeverLosesARaceForANameKeepsTheirAllowance() {
    hub.beforeCreate =
        () -> {
          hub.beforeCreate = () -> {};
          ask(BOB, "shop");
        };
    assertThatThrownBy(() -> ask(ANN, "shop")).hasMessageContaining("is taken");
    Stream.of("aa", "bb", "cc").forEach(name -> ask(ANN, name));
    assertThat(hub.requestedBy(FLEET, "bob")).hasSize(1);
  }

  @Test
  void aCreationThatMayYetLandCountsUntilItCannot() {
    hub.beforeCreate =
        () -> {
          throw new Unavailable("no answer");
        };
    Stream.of("aa", "bb", "cc")
        .forEach(name -> assertThatThrownBy(() -> ask(ANN, name)).isInstanceOf(Unavailable.class));
    hub.beforeCreate = () -> {};

    assertThatThrownBy(() -> ask(ANN, "dd")).hasMessageContaining("more than 3 projects");
    now = now.plusSeconds(120);
    assertThat(ask(ANN, "dd").name()).isEqualTo("dd");
  }

  @Test
  void twoProjectsThatAreBeingDeletedDoNotCount() {
    for (var name : List.of("aa", "bb", "cc", "dd", "ee")) {
      ask(ANN, name);
      service.deleting().run(one.id(), name, ANN, false);
    }
    assertThatThrownBy(() -> ask(ANN, "ff")).hasMessageContaining("more than 3 projects");
  }

  @Test
  void noProjectIsMadeWithoutItsTemplate() {
    hub.offers.set(0, FakeProjects.offer(FLEET, Subject.user("ann"), 3, Optional.of("standard")));
    assertThatThrownBy(() -> ask(ANN, "shop")).hasMessageContaining("standard is missing");
    assertThat(hub.projects(FLEET)).isEmpty();
  }

  @Test
  void onlyItsAdministratorsDeleteAProjectAndOnlyARequestedOne() {
    var made = hub.read(ask(ANN, "shop")).orElseThrow();
    assertThatThrownBy(() -> service.deleting().run(one.id(), "shop", BOB, false))
        .hasMessageContaining("not an administrator");
    for (var requester : List.of(Optional.<String>empty(), made.requester())) {
      hub.put(
          new StoredProject(
              made.id(),
              made.version(),
              "",
              made.admins(),
              requester,
              requester.isEmpty(),
              false,
              made.readiness()));
      assertThatThrownBy(() -> service.deleting().run(one.id(), "shop", ANN, false))
          .hasMessageContaining("only be deleted on the hub");
    }
    hub.put(made);
    service.deleting().run(one.id(), "shop", ANN, true);
    locks.lock(FLEET, "ann");
    assertThatThrownBy(() -> service.deleting().run(one.id(), "shop", ANN, false))
        .isInstanceOf(RequestRefused.class);
    assertThat(hub.read(made.id())).contains(made);
  }

  @Test
  void nobodyInheritsTheValuesOfAnEarlierProject() {
    var earlier = new PolicyId(Project.KIND, FLEET, "shop");
    hub.values.save(earlier, new GeneratedValues("a", Map.of("KEY", "theirs")), Optional.empty());
    assertThatThrownBy(() -> ask(ANN, "shop")).hasMessageContaining("is taken");

    hub.values.delete(earlier);
    assertThat(ask(ANN, "shop")).isEqualTo(earlier);
  }

  @Test
  void deletingANamesakeOnOneMemberTakesNoDataFromAnother() {
    var id = ask(ANN, "shop");
    var namespace = ObjectKey.of(ResourceKind.NAMESPACE, "shop");
    one.put(namespace, Metadata.NONE, new Content.None());
    two.put(namespace, Marks.FLEETWARDEN.stamp(Metadata.NONE, id), new Content.None());

    assertThatThrownBy(() -> service.deleting().run(one.id(), "shop", ANN, false))
        .hasMessageContainingAll("is not your project's", "two");
    assertThat(hub.read(id).orElseThrow().deleting()).isFalse();
    service.deleting().run(two.id(), "shop", ANN, false);
    assertThat(hub.read(id).orElseThrow().deleting()).isTrue();
  }

  @Test
  void aProjectThatGotNoNamespaceAnywhereCanBeDeleted() {
    var id = ask(ANN, "shop");
    one.put(ObjectKey.of(ResourceKind.NAMESPACE, "shop"), Metadata.NONE, new Content.None());

    service.deleting().run(one.id(), "shop", ANN, false);
    assertThat(hub.read(id).orElseThrow().deleting()).isTrue();
  }

  @Test
  void aProjectIsUsableOnceItHasItsAdministratorsAndItsIds() {
    var id = ask(ANN, "shop");
    var ours = Marks.FLEETWARDEN.stamp(Metadata.NONE, id);
    var namespace = ObjectKey.of(ResourceKind.NAMESPACE, "shop");
    one.put(namespace, ours, new Content.None());
    one.put(
        new ObjectKey(RbacKinds.ROLE_BINDING, "shop", "admin"),
        ours,
        new BindingContent(RoleRef.clusterRole("admin"), List.of()));
    assertThat(service.members().awaitUsable(one.id(), hub.offers.getFirst(), id, Duration.ZERO))
        .isEmpty();

    Thread.startVirtualThread(
        () -> one.put(namespace, ours.withAnnotation(Block.UID_RANGE, "1/1"), new Content.None()));
    assertThat(
            service
                .members()
                .awaitUsable(one.id(), hub.offers.getFirst(), id, Duration.ofMinutes(1)))
        .isPresent();
  }

  private PolicyId ask(Person person, String name) {
    return ask(service, person, name);
  }

  private PolicyId ask(SelfService replica, Person person, String name) {
    return replica
        .requesting()
        .run(
            replica.offers().choose(one.id(), person),
            ProjectDetails.requested(name, "", "", person.name()),
            false);
  }

  private SelfService replica() {
    return hub.selfService(registry, groups, locks, () -> now);
  }

  private FakeMember enrol(String name) {
    var member = fleet.add(name);
    member.resolved().enrolIn(registry);
    soon().until(() -> registry.link(member.id()).isPresent());
    return member;
  }
}
