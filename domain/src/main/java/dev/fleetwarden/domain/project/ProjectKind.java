package dev.fleetwarden.domain.project;

import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.ownership.Ownership;
import dev.fleetwarden.domain.delivery.plan.Plan;
import dev.fleetwarden.domain.delivery.plan.PlanBuilder;
import dev.fleetwarden.domain.delivery.plan.Step;
import dev.fleetwarden.domain.delivery.plan.StepPhase;
import dev.fleetwarden.domain.delivery.policy.PolicyKind;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.rbac.RbacCatalog;
import dev.fleetwarden.domain.rbac.RbacKinds;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What is done with a project's objects when there is no spec to go by. Its roles and bindings are
 * always taken away. What becomes of the rest depends on why it leaves.
 */
public sealed interface ProjectKind extends PolicyKind {
  /** A project that exists. A member that it no longer selects keeps the rest, still as ours. */
  record Existing(String project) implements ProjectKind {
    @Override
    public Stream<String> projectsOn(Snapshot member) {
      return Stream.of(project);
    }

    @Override
    public boolean answersFor(ObjectKey object) {
      return RbacKinds.ALL.contains(object.kind());
    }

    @Override
    public Plan withdraw(Ownership ownership, Snapshot observed, Instant now) {
      return RbacCatalog.KIND.withdraw(ownership, observed, now);
    }
  }

  /**
   * A project that somebody has deleted. Its withdrawal is the one way in which a namespace goes.
   */
  record Deleted(String project, Optional<String> requester) implements ProjectKind {
    @Override
    public Stream<String> projectsOn(Snapshot member) {
      return Stream.of(project);
    }

    @Override
    public Plan withdraw(Ownership ownership, Snapshot observed, Instant now) {
      var builder = new PlanBuilder(ownership, observed);
      var namespace =
          observed
              .find(ObjectKey.of(ResourceKind.NAMESPACE, project))
              .filter(live -> ownership.owns(live) && NamespaceNotes.wasMadeFor(live, requester));
      namespace
          .filter(live -> !live.metadata().terminating())
          .ifPresent(
              live -> builder.delete(StepPhase.RETIRE, live, Set.of(), "its project was deleted"));
      allButAccess(this, ownership, observed)
          .filter(
              live ->
                  namespace.isEmpty()
                      || !(live.equals(namespace.get()) || live.key().namespace().equals(project)))
          .forEach(builder::release);
      return RbacCatalog.KIND.withdraw(ownership, observed, now).and(builder.build());
    }
  }

  /**
   * Projects that do not exist, or whose member leaves the fleet. The rest only loses our marks.
   */
  record Missing() implements ProjectKind {
    @Override
    public Stream<String> projectsOn(Snapshot member) {
      return member.byKey(ResourceKind.NAMESPACE).owners().stream()
          .filter(owner -> owner.kind().equals(Project.KIND))
          .map(PolicyId::name);
    }

    @Override
    public Plan withdraw(Ownership ownership, Snapshot observed, Instant now) {
      var builder = new PlanBuilder(ownership, observed);
      allButAccess(this, ownership, observed).forEach(builder::release);
      return RbacCatalog.KIND.withdraw(ownership, observed, now).and(builder.build());
    }
  }

  /** The names of the projects that this stands for. */
  Stream<String> projectsOn(Snapshot member);

  @Override
  default String name() {
    return Project.KIND;
  }

  @Override
  default Set<ResourceKind> footprint(Snapshot listedSoFar) {
    var kinds = new HashSet<>(RbacKinds.WITH_NAMESPACES);
    if (listedSoFar.knows(Set.of(ResourceKind.NAMESPACE))) {
      projectsOn(listedSoFar)
          .flatMap(name -> listedSoFar.find(ObjectKey.of(ResourceKind.NAMESPACE, name)).stream())
          .flatMap(NamespaceNotes::kindsOn)
          // Or a right that was taken away would block every later template, and the deletion.
          .filter(
              kind ->
                  !(listedSoFar.listing(kind) instanceof Listing.Unreadable(var cause)
                      && cause.reason() == Failure.Reason.FORBIDDEN))
          .forEach(kinds::add);
    }
    return kinds;
  }

  @Override
  default boolean looksAtOthers() {
    return false;
  }

  @Override
  default boolean revokes() {
    return true;
  }

  @Override
  default Set<ResourceKind> groundsOf(Step revocation) {
    return RbacCatalog.KIND.groundsOf(revocation);
  }

  @Override
  default Plan expire(Ownership ownership, Snapshot observed, Instant now) {
    return RbacCatalog.KIND.expire(ownership, observed, now);
  }

  private static Stream<LiveObject> allButAccess(
      ProjectKind kind, Ownership ownership, Snapshot observed) {
    return kind.footprint(observed).stream()
        .filter(each -> !RbacKinds.ALL.contains(each))
        .flatMap(each -> ownership.owned(observed, each).stream());
  }
}
