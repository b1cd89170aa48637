package dev.fleetwarden.cli.review.plan;

import dev.fleetwarden.api.access.UserGroupResource;
import dev.fleetwarden.api.access.UserGroups;
import dev.fleetwarden.api.delivery.Intents;
import dev.fleetwarden.api.files.Document;
import dev.fleetwarden.api.files.Loaded;
import dev.fleetwarden.api.files.Manifests;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.api.fleet.Members;
import dev.fleetwarden.api.project.ProjectResource;
import dev.fleetwarden.api.project.ProjectTemplateResource;
import dev.fleetwarden.application.delivery.registry.ResolvedMember;
import dev.fleetwarden.application.review.ApplyToHub;
import dev.fleetwarden.application.review.Change;
import dev.fleetwarden.application.review.FleetState;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.review.apply.ApplyWarnings;
import dev.fleetwarden.cli.review.input.ChangeOptions;
import dev.fleetwarden.cli.review.input.HubDocuments;
import dev.fleetwarden.cli.review.input.HubFleets;
import dev.fleetwarden.domain.access.GroupIndex;
import dev.fleetwarden.domain.access.UserGroup;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.project.Project;
import dev.fleetwarden.domain.request.AccessPolicy;
import dev.fleetwarden.domain.review.ContextNames;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.platform.FileKinds;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What {@code plan} learns from the files and the hub, before it asks a member.
 *
 * @param documents those that differ from the hub's, or from the base's
 * @param stated the policies whose results are wanted even if they write nothing
 * @param known the objects that are in the files, selected or not, or that a warning names as
 *     missing there
 * @param gaps what should have been read, and could not be
 */
record PlanInput(
    Change change,
    FleetState before,
    FleetState after,
    List<DocumentChange> documents,
    Predicate<PolicyId> stated,
    Set<PolicyId> known,
    Uncompared uncompared,
    List<String> warnings,
    List<String> gaps) {

  /**
   * With neither a hub nor a base, nothing says what was to start later, so all of that counts as
   * new.
   */
  static PlanInput direct(ChangeOptions options, Terminal terminal, Instant now) {
    var manifests = options.load(terminal);
    var change = options.direct(terminal, manifests);
    var groups = new GroupIndex(manifests.values(UserGroup.class));
    var needHub =
        options.selected(manifests).stream().filter(each -> !isPlanned(each.resource())).toList();
    var gaps =
        needHub.stream().anyMatch(each -> each.resource() instanceof UserGroupResource)
            ? List.of(
                "who joins or leaves a UserGroup is not shown: plan through the hub, or pass the earlier files as --base")
            : List.<String>of();
    return new PlanInput(
        change,
        new FleetState(change.members(), List.of(), groups),
        new FleetState(change.members(), change.intents(), groups),
        List.of(),
        _ -> true,
        ids(manifests.all()),
        Uncompared.of(
            ids(needHub).stream().sorted().map(PolicyId::toString),
            Stream.empty(),
            manifests.skipped()),
        ApplyWarnings.unwatchedTimes(change.intents(), now),
        gaps);
  }

  /** The files as they were before the change stand in for the hub. */
  static PlanInput againstBase(
      ChangeOptions options, Manifests base, Terminal terminal, Instant now) {
    var manifests = options.load(terminal);
    var change = options.direct(terminal, manifests);
    var stored =
        base.all().stream()
            .<HasMetadata>map(Loaded::resource)
            .collect(Collectors.toMap(Intents::idOf, each -> each));
    var differing =
        options.selected(manifests).stream()
            .map(
                each ->
                    new DocumentChange(
                        Optional.ofNullable(stored.get(Intents.idOf(each.resource()))),
                        each.resource(),
                        each.resource()))
            .filter(DocumentChange::differs)
            .toList();
    var groups = base.values(UserGroup.class);
    var planned = change.intents().stream().map(Intent::id).collect(Collectors.toSet());
    var before =
        new FleetState(
            change.members().stream()
                .map(resolved -> asDescribed(resolved, base.values(Member.class)))
                .toList(),
            base.values(Intent.class).stream().filter(each -> planned.contains(each.id())).toList(),
            new GroupIndex(groups));
    var after =
        new FleetState(
            change.members(), change.intents(), new GroupIndex(groupsAfter(groups, differing)));
    var inFiles = ids(manifests.all());
    var warnings =
        Stream.of(
                ApplyWarnings.unwatchedTimes(change.intents(), now),
                ApplyWarnings.notInFiles(
                    stored.keySet().stream(), inFiles, "deleted from the hub or pruned"))
            .flatMap(List::stream)
            .toList();
    var described = manifests.values(Member.class).stream().map(each -> each.id().name()).toList();
    var undescribed =
        change.members().stream()
            .map(each -> each.member().id().name())
            .filter(name -> !described.contains(name))
            .distinct()
            .toList();
    var gaps =
        !undescribed.isEmpty()
                && differing.stream().anyMatch(edit -> edit.result() instanceof UserGroupResource)
            ? List.of(
                "a UserGroup changes, and no MemberCluster document says whether these are behind the gateway: "
                    + Words.few(undescribed))
            : List.<String>of();
    return new PlanInput(
        change,
        before,
        after,
        differing,
        _ -> true,
        ids(Stream.concat(base.all().stream(), manifests.all().stream()).toList()),
        Uncompared.of(unshown(differing.stream()), Stream.empty(), manifests.skipped())
            .andOffers(OfferChanges.of(base.values(AccessPolicy.class), differing)),
        warnings,
        gaps);
  }

  PlanInput with(Change other) {
    return new PlanInput(
        other, before, after, documents, stated, known, uncompared, warnings, gaps);
  }

  private static ResolvedMember asDescribed(ResolvedMember resolved, List<Member> described) {
    var id = resolved.member().id();
    var member = ContextNames.member(id.fleet(), id.name().value(), described, List.of());
    return switch (resolved) {
      case ResolvedMember.Reachable reachable ->
          new ResolvedMember.Reachable(member, reachable.access());
      case ResolvedMember.Refused refused -> new ResolvedMember.Refused(member, refused.reason());
    };
  }

  /** The hub's other policies take part, for a member's new labels bear on them too. */
  static PlanInput throughHub(ChangeOptions options, Terminal terminal, boolean askHub) {
    var manifests = options.load(terminal);
    var selected = options.selected(manifests);
    try (var hub = options.fleet().hub(terminal)) {
      var store = new HubDocuments(hub, selected);
      var edits =
          new ApplyToHub(store)
              .previewAll(store.files(), askHub).stream()
                  .map(edit -> DocumentChange.of(edit, store))
                  .toList();
      var fleets = edits.stream().map(edit -> edit.id().fleet()).distinct().toList();
      return ofEdits(hub, fleets, edits, ids(manifests.all()), manifests.skipped());
    }
  }

  static PlanInput ofEdits(
      HubFleets hub,
      List<FleetName> fleets,
      List<DocumentChange> edits,
      Set<PolicyId> inFiles,
      List<Document> skipped) {
    var change = hub.after(fleets, edits.stream().map(DocumentChange::result).toList());
    var differing = edits.stream().filter(DocumentChange::differs).toList();
    var members = membersBefore(hub, change, differing);
    var groups =
        hub.groups(
            fleets,
            Stream.concat(members.stream(), change.members().stream()).map(ResolvedMember::member));
    var before =
        new FleetState(members, hub.policies(fleets, List.of()), new GroupIndex(groups.all()));
    var after =
        new FleetState(
            change.members(),
            change.intents(),
            groups.failure().isPresent()
                ? before.groups()
                : new GroupIndex(groupsAfter(groups.all(), differing)));
    var offered = hub.accessPolicies(fleets);
    var existing =
        Stream.of(
                before.policies().stream().map(Intent::id),
                groups.all().stream().map(PlanInput::idOf),
                offered.orElse(List.of()).stream().map(AccessPolicy::id))
            .flatMap(Function.identity());
    var warnings = ApplyWarnings.notInFiles(existing, inFiles, "deleted from the hub");
    var uncompared =
        Uncompared.of(
                unshown(
                    edits.stream()
                        .filter(edit -> edit.differs() || edit.isHeldBack())
                        .filter(edit -> !isPlannedByHub(edit))),
                edits.stream().flatMap(DocumentChange::labelsOfOthers),
                skipped)
            .andOffers(
                offered
                    .map(all -> OfferChanges.of(all, differing))
                    .orElseGet(() -> OfferChanges.unknown(differing)));
    var stated = edits.stream().map(DocumentChange::id).collect(Collectors.toSet());
    boolean relabels = edits.stream().anyMatch(edit -> edit.result() instanceof MemberCluster);
    return new PlanInput(
        change,
        before,
        after,
        differing,
        policy -> relabels || stated.contains(policy) || policy.kind().equals(Project.KIND),
        inFiles,
        uncompared,
        warnings,
        groups.failure().stream().toList());
  }

  private static List<ResolvedMember> membersBefore(
      HubFleets hub, Change change, List<DocumentChange> differing) {
    var edited = new HashSet<MemberId>();
    var stored = new ArrayList<MemberCluster>();
    for (var edit : differing) {
      if (edit.result() instanceof MemberCluster member) {
        edited.add(Members.idOf(member));
        edit.stored().map(MemberCluster.class::cast).ifPresent(stored::add);
      }
    }
    return Stream.concat(
            change.members().stream().filter(each -> !edited.contains(each.member().id())),
            hub.resolvedMembers(stored).stream())
        .toList();
  }

  private static List<UserGroup> groupsAfter(
      List<UserGroup> stored, List<DocumentChange> differing) {
    var edited = differing.stream().map(DocumentChange::id).collect(Collectors.toSet());
    return Stream.concat(
            stored.stream().filter(group -> !edited.contains(idOf(group))),
            differing.stream()
                .flatMap(
                    edit ->
                        edit.result() instanceof UserGroupResource group
                            ? UserGroups.inEffect(group).stream()
                            : Stream.empty()))
        .toList();
  }

  /** A suspended policy writes nothing now, and all that it says once it is resumed. */
  private static Stream<String> unshown(Stream<DocumentChange> edits) {
    return edits
        .filter(
            edit ->
                HubDocuments.toDomain(edit.result()).isSuspendedPolicy()
                    || !(isPlanned(edit.result()) || edit.result() instanceof UserGroupResource))
        .map(edit -> "the effects of " + edit.id());
  }

  /** A project needs its template and its generated values, which only a hub is sure to have. */
  private static boolean isPlannedByHub(DocumentChange edit) {
    return edit.result() instanceof ProjectTemplateResource
        || (edit.result() instanceof ProjectResource project && !project.getSpec().suspends());
  }

  private static boolean isPlanned(HasMetadata resource) {
    return FileKinds.isPolicy(resource) || resource instanceof MemberCluster;
  }

  private static PolicyId idOf(UserGroup group) {
    return new PolicyId(HasMetadata.getKind(UserGroupResource.class), group.fleet(), group.name());
  }

  private static Set<PolicyId> ids(List<Loaded<?, ?>> documents) {
    return documents.stream()
        .map(each -> Intents.idOf(each.resource()))
        .collect(Collectors.toSet());
  }
}
