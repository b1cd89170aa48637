package dev.fleetwarden.application.project;

import dev.fleetwarden.application.access.MemberChanges;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.ownership.Ownership;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.fleet.MemberStatus;
import dev.fleetwarden.domain.project.ProjectOffer;
import dev.fleetwarden.domain.rbac.RbacKinds;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The members as self-service sees them, from the watches that the engine shares. */
public final class ProjectMembers {
  private static final Duration FIRST_LISTING = Duration.ofSeconds(3);
  private static final Set<ResourceKind> KINDS = RbacKinds.WITH_NAMESPACES;

  private final FleetRegistry registry;
  private final MemberChanges changes;

  public ProjectMembers(FleetRegistry registry, MemberChanges changes) {
    this.registry = registry;
    this.changes = changes;
  }

  /**
   * The fleet's members that can be read. Any other judges a project's name when it is delivered.
   */
  Map<MemberId, Snapshot> readable(FleetName fleet) {
    var members = registry.fleet(fleet).members().values().stream().map(MemberStatus::id).toList();
    // A replica that does not lead may be asking for the first time, and all listings start at
    // once.
    members.forEach(this::observe);
    long deadline = System.nanoTime() + FIRST_LISTING.toNanos();
    var readable = new HashMap<MemberId, Snapshot>();
    members.forEach(member -> read(member, deadline).ifPresent(seen -> readable.put(member, seen)));
    return readable;
  }

  /** Whether the member has a namespace of the project's name that is not the project's. */
  boolean hasNamesake(MemberId member, PolicyId project) {
    return read(member, System.nanoTime() + FIRST_LISTING.toNanos())
        .flatMap(seen -> namespaceOf(project, seen))
        .filter(namespace -> !Ownership.of(project).owns(namespace))
        .isPresent();
  }

  /** The readable members that have the project's own namespace. */
  List<MemberName> holding(PolicyId project) {
    return readable(project.fleet()).entrySet().stream()
        .filter(
            each ->
                namespaceOf(project, each.getValue())
                    .filter(Ownership.of(project)::owns)
                    .isPresent())
        .map(each -> each.getKey().name())
        .sorted()
        .toList();
  }

  /** The project's namespace, once its requester can work in it; empty if that takes too long. */
  public Optional<LiveObject> awaitUsable(
      MemberId member, ProjectOffer offer, PolicyId project, Duration limit) {
    return await(
            member,
            seen -> seen.filter(it -> it.knows(KINDS) && offer.isUsable(project, it)).isPresent(),
            System.nanoTime() + limit.toNanos())
        .flatMap(seen -> namespaceOf(project, seen));
  }

  private static Optional<LiveObject> namespaceOf(PolicyId project, Snapshot member) {
    return member.find(ObjectKey.of(ResourceKind.NAMESPACE, project.name()));
  }

  private Optional<Snapshot> read(MemberId member, long deadline) {
    return await(
            member,
            seen -> seen.map(it -> it.knows(KINDS) || it.obstacle(KINDS).isPresent()).orElse(true),
            deadline)
        .filter(seen -> seen.knows(KINDS));
  }

  private Optional<Snapshot> await(
      MemberId member, Predicate<Optional<Snapshot>> enough, long deadline) {
    try (var news = changes.on(member)) {
      do {
        var seen = observe(member);
        if (enough.test(seen)) {
          return seen;
        }
      } while (deadline - System.nanoTime() > 0
          && news.await(Duration.ofNanos(deadline - System.nanoTime())));
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Unavailable("The hub is stopping", e);
    }
  }

  private Optional<Snapshot> observe(MemberId member) {
    return registry.link(member).map(link -> link.observe(KINDS));
  }
}
