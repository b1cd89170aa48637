package dev.fleetwarden.application.project;

import static dev.fleetwarden.application.Await.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.application.delivery.EngineFixture;
import dev.fleetwarden.application.delivery.registry.FakeFleet;
import dev.fleetwarden.application.delivery.registry.FakeMember;
import dev.fleetwarden.domain.delivery.object.Content;
import dev.fleetwarden.domain.delivery.object.Marks;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.outcome.Outcome;
import dev.fleetwarden.domain.delivery.placement.DeliveryOptions;
import dev.fleetwarden.domain.delivery.placement.DesiredState;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.project.Block;
import dev.fleetwarden.domain.project.GeneratedValues;
import dev.fleetwarden.domain.project.IdLedger;
import dev.fleetwarden.domain.project.Pool;
import dev.fleetwarden.domain.project.Project;
import dev.fleetwarden.domain.project.ProjectAnnotations;
import dev.fleetwarden.domain.project.ProjectDetails;
import dev.fleetwarden.domain.project.ProjectKind;
import dev.fleetwarden.domain.project.ProjectPolicy;
import dev.fleetwarden.domain.project.ProjectTemplate;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.rbac.RoleContent;
import dev.fleetwarden.domain.status.Readiness;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AllocateProjectsTest extends EngineFixture {
  private static final FleetName FLEET = FakeFleet.NAME;
  private static final Optional<Readiness> READY =
      Optional.of(Readiness.ready(Outcome.Reason.SYNCED, ""));

  private final FakeIdLedgerStore store = new FakeIdLedgerStore();
  private final Intent intent = intent();

  @AutoClose
  private final AllocateProjects allocator =
      new AllocateProjects(registry, engine, store, InstantSource.system());

  @Test
  void aNameGetsOneBlockOnEveryMemberAndOnlyOnceThatIsStored() {
    var storedFirst = new CopyOnWriteArrayList<Boolean>();
    one.intercept(
        write -> {
          storedFirst.add(store.stored(FLEET).ledger().blockOf(write.key().name()).isPresent());
          return Optional.empty();
        });
    create(one, "shop");
    create(two, "shop");

    allocator.publish(FLEET, List.of(intent));

    awaitBlock(one, "shop", 0);
    awaitBlock(two, "shop", 0);
    assertThat(storedFirst).containsExactly(true);
    assertThat(awaitProgress("Synced").usage())
        .contains(new ProjectProgress.Usage(Pool.DEFAULT.capacity(), 1));
  }

  @Test
  void nothingIsHandedOutWhileTheLedgerCannotBeKept() {
    store.down = true;
    create(one, "shop");
    allocator.publish(FLEET, List.of(intent));

    assertThat(awaitProgress("Failed").outcome().readiness().message())
        .contains("No block is handed out", "connection refused");
    assertThat(one.writes()).isEmpty();

    store.down = false;
    awaitBlock(one, "shop", 0);
  }

  @Test
  void aBlockThatAnotherWriterTookMeanwhileIsNotHandedOutAgain() {
    create(one, "shop");
    allocator.publish(FLEET, List.of(intent));
    awaitBlock(one, "shop", 0);
    var entries = new HashMap<>(store.stored(FLEET).ledger().entries());
    entries.put(
        "rival",
        new IdLedger.Entry(Optional.of(Pool.DEFAULT.block(1)), Set.of(), Optional.empty()));
    store.put(FLEET, new IdLedger(entries, true));

    create(one, "bank");

    awaitBlock(one, "bank", 2);
  }

  @Test
  void aWriteWhoseAnswerIsLostCostsNoBlock() {
    store.losesNextAnswer = true;
    create(one, "shop");

    allocator.publish(FLEET, List.of(intent));

    awaitBlock(one, "shop", 0);
    assertThat(store.stored(FLEET).ledger().entries()).containsOnlyKeys("shop");
  }

  @Test
  void withNoLedgerEachMemberIsReadFirstAndMeanwhileAStoredStatusStands() {
    var held = Pool.DEFAULT.block(0).uids().toString();
    two.put(key("old"), Metadata.NONE.withAnnotation(Block.UID_RANGE, held), new Content.None());
    two.list(ResourceKind.NAMESPACE, Listing.PENDING);
    create(one, "shop");
    soon().until(() -> registry.link(one.id()).isPresent() && registry.link(two.id()).isPresent());
    allocator.publish(FLEET, List.of(intent));

    awaitProgress("Progressing");
    assertThat(allocator.toReport(intent, READY)).isEmpty();
    assertThat(one.writes()).isEmpty();

    two.list(ResourceKind.NAMESPACE, null);
    awaitBlock(one, "shop", 1);
    soon().until(() -> allocator.toReport(intent, READY).isPresent());
  }

  @Test
  void aMemberThatIsDownIsNewsThoughThePolicyIsStillUnderWay() {
    two.setDown(true);

    allocator.publish(FLEET, List.of(intent));

    soon()
        .until(
            () ->
                allocator.toReport(intent, READY).filter(ProjectProgress::isUnderWay).isPresent());
  }

  @Test
  void aPolicyThatGoesLeavesTheAnnotationsAndTheLedger() {
    create(one, "shop");
    allocator.publish(FLEET, List.of(intent));
    awaitProgress("Synced");

    allocator.publish(FLEET, List.of());

    soon().until(() -> allocator.progress().isEmpty() && engine.outcome(intent.id()).isEmpty());
    assertThat(one.writes()).containsExactly("update shop");
    assertThat(store.stored(FLEET).ledger().blockOf("shop")).isPresent();
  }

  @Test
  void aNewNamespaceGetsItsBlockWhileItsProjectIsStillBeingWritten() {
    one.put(
        ObjectKey.of(RbacKinds.CLUSTER_ROLE, "admin"),
        Metadata.NONE,
        RoleContent.allowing(List.of()));
    one.intercept(
        write -> write.key().kind().equals(RbacKinds.ROLE_BINDING) ? hang() : Optional.empty());
    var details = ProjectDetails.requested("shop", "", "", "ann");
    var project =
        new Project(
            "shop",
            details.requester(),
            ProjectTemplate.NONE.contentsFor(details, GeneratedValues.NONE, _ -> Optional.empty()));
    engine.publish(
        new Intent(
            new PolicyId(Project.KIND, FLEET, "shop"),
            1,
            new ProjectKind.Existing("shop"),
            Marks.FLEETWARDEN,
            intent.options(),
            new DesiredState.Active(project)));
    soon().until(() -> one.writes().contains("create admin"));

    allocator.publish(FLEET, List.of(intent));

    awaitBlock(one, "shop", 0);
  }

  private ProjectProgress awaitProgress(String reason) {
    return soon()
        .until(
            () ->
                allocator
                    .toReport(intent, Optional.empty())
                    .filter(last -> last.outcome().readiness().reason().equals(reason)),
            Optional::isPresent)
        .orElseThrow();
  }

  private static void awaitBlock(FakeMember member, String namespace, int index) {
    soon()
        .untilAsserted(
            () ->
                assertThat(
                        member
                            .find(key(namespace))
                            .orElseThrow()
                            .metadata()
                            .annotation(Block.UID_RANGE))
                    .contains(Pool.DEFAULT.block(index).uids().toString()));
  }

  private static void create(FakeMember member, String namespace) {
    member.put(key(namespace), Metadata.NONE, new Content.None());
  }

  private static ObjectKey key(String namespace) {
    return ObjectKey.of(ResourceKind.NAMESPACE, namespace);
  }

  private static Intent intent() {
    var options = DeliveryOptions.selecting(LabelSelector.EVERYTHING);
    var policy =
        new ProjectPolicy(
            options, LabelSelector.EVERYTHING, Pool.DEFAULT, ProjectPolicy.DEFAULT_REUSE_AFTER);
    return new Intent(
        new PolicyId("ProjectPolicy", FLEET, "ids"),
        1,
        ProjectAnnotations.KIND,
        Marks.FLEETWARDEN,
        options,
        new DesiredState.Active(ProjectAnnotations.of(policy)));
  }
}
