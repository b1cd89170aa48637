package dev.fleetwarden.domain.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.domain.delivery.object.Content;
import dev.fleetwarden.domain.delivery.object.Manifest;
import dev.fleetwarden.domain.delivery.object.Marks;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.ObjectMap;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.delivery.object.Write;
import dev.fleetwarden.domain.delivery.ownership.KnownPolicies;
import dev.fleetwarden.domain.delivery.ownership.LockedUsers;
import dev.fleetwarden.domain.delivery.ownership.Ownership;
import dev.fleetwarden.domain.delivery.plan.Plan;
import dev.fleetwarden.domain.delivery.plan.StepPhase;
import dev.fleetwarden.domain.delivery.policy.Assignment;
import dev.fleetwarden.domain.delivery.policy.DeliveryMode;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.KubernetesVersion;
import dev.fleetwarden.domain.rbac.BindingContent;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.rbac.RoleContent;
import dev.fleetwarden.domain.rbac.RoleRef;
import dev.fleetwarden.domain.rbac.Subject;
import dev.fleetwarden.domain.template.Parameter;
import dev.fleetwarden.domain.template.Template;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Plans on a member that is a snapshot, and to which each plan's writes are applied. */
class ProjectTest {
  private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");
  private static final Ownership OURS =
      Ownership.of(new PolicyId(Project.KIND, new FleetName("fleet"), "shop"));
  private static final ObjectKey NAMESPACE = ObjectKey.of(ResourceKind.NAMESPACE, "shop");
  private static final ObjectKey ADMINS = new ObjectKey(RbacKinds.ROLE_BINDING, "shop", "admin");
  private static final GeneratedValues VALUES =
      new GeneratedValues("first", Map.of("PASSWORD", "s3cr\"et"));
  private static final ProjectDetails DECLARED = declared(Subject.user("ann"), Subject.user("bob"));
  private static final Tree.Mapping SECRET =
      object("Secret", "db", "stringData", map("password", "${PASSWORD}"));
  private static final Tree.Mapping CLAIM =
      object("PersistentVolumeClaim", "data", "spec", map("storageClassName", "fast"));
  private static final Tree.Mapping LIMITS =
      object("LimitRange", "defaults", "spec", map("a", "b"));

  private Snapshot member = emptyMember();

  @Test
  void theNamespaceComesFirstAndItsAdministratorsLast() {
    var plan = plan(project(DECLARED, SECRET, LIMITS));

    assertThat(plan.steps())
        .extracting(step -> step.phase() + " " + step.key().kind())
        .containsExactly(
            "PREPARE Namespace", "DEFINE LimitRange", "DEFINE Secret", "BIND RoleBinding");
    assertThat(plan.steps().getLast().after())
        .contains(NAMESPACE, key("Secret", "db"), key("LimitRange", "defaults"));
    apply(plan);
    assertThat(plan(project(DECLARED, SECRET, LIMITS)).isInOrder()).isTrue();
  }

  @Test
  void anObjectThatCannotBeDeliveredLetsNobodyInAndHoldsUpNoRevocation() {
    var unserved = object("Widget", "w", "spec", map());
    apply(plan(project(DECLARED, unserved)));
    assertThat(member.find(ADMINS)).isEmpty();

    apply(plan(project(DECLARED)));
    apply(plan(project(declared(Subject.user("bob")), unserved)));
    assertThat(admins()).containsExactly("bob");
  }

  @Test
  void aLockedAdministratorIsLeftOutEvenWithNoSpec() {
    var locking = OURS.without(new LockedUsers(Set.of("ann")));
    var fresh = member.after(project(DECLARED).plan(locking, member, NOW).writes());
    assertThat(BindingContent.of(fresh.find(ADMINS).orElseThrow()).subjects())
        .containsExactly(Subject.user("bob"));

    apply(plan(project(DECLARED)));
    apply(new ProjectKind.Existing("shop").expire(locking, member, NOW));
    assertThat(admins()).containsExactly("bob");
  }

  @Test
  void originsOwnBindingChoosesTheRoleAndFollowsTheAdministrators() {
    var binding =
        map(
            "apiVersion",
            "v1",
            "kind",
            "RoleBinding",
            "metadata",
            map("name", "admin"),
            "roleRef",
            map("name", "edit"),
            "subjects",
            new Tree.Sequence(List.of(map("kind", "User", "name", "${PROJECT_ADMIN_USER}"))));
    apply(plan(project(DECLARED, binding)));
    apply(plan(project(declared(Subject.group("shop")), binding)));

    assertThat(member.find(ADMINS).map(BindingContent::of))
        .contains(new BindingContent(RoleRef.clusterRole("edit"), List.of(Subject.group("shop"))));
  }

  @Test
  void somebodyElsesNamespaceIsNeitherUsedNorDeleted() {
    put(NAMESPACE, Metadata.NONE, new Content.None());

    assertConflict(project(DECLARED, LIMITS), "spec.adopt");
    assertThat(
            new ProjectKind.Deleted("shop", Optional.empty()).withdraw(OURS, member, NOW).steps())
        .isEmpty();
  }

  @Test
  void aLostProjectsNamespaceDoesNotGoToWhoeverAsksForItsName() {
    apply(plan(project(ProjectDetails.requested("shop", "", "", "ann"), SECRET)));

    assertConflict(
        project(ProjectDetails.requested("shop", "", "", "eve"), SECRET), "made for somebody else");
    apply(new ProjectKind.Deleted("shop", Optional.of("eve")).withdraw(OURS, member, NOW));
    assertThat(member.find(NAMESPACE)).isPresent();
  }

  @Test
  void aMemberThatAwaitsTheNamespacesAccountsRefusesARequestedProjectOnly() {
    put(
        ObjectKey.of(RbacKinds.CLUSTER_ROLE_BINDING, "old"),
        Metadata.NONE,
        new BindingContent(
            RoleRef.clusterRole("admin"), List.of(Subject.group("system:serviceaccounts:shop"))));

    assertConflict(
        project(ProjectDetails.requested("shop", "", "", "ann")), "ClusterRoleBinding/old");
    assertThat(plan(project(DECLARED)).findings()).isEmpty();
  }

  @Test
  void valuesThatWereDrawnAnewReplaceNoneOnAMember() {
    apply(plan(project(DECLARED, SECRET)));
    var redrawn =
        template(SECRET)
            .contentsFor(
                DECLARED,
                new GeneratedValues("second", Map.of("PASSWORD", "other")),
                _ -> Optional.empty());

    assertConflict(new Project("shop", Optional.empty(), redrawn), "the hub has lost");
  }

  @Test
  void whatOthersHaveAddedToAClaimOrASecretStays() {
    apply(plan(project(DECLARED, SECRET, CLAIM)));
    var claim = key("PersistentVolumeClaim", "data");
    put(
        claim,
        member.find(claim).orElseThrow().metadata(),
        new Manifest(map("spec", map("storageClassName", "fast", "volumeName", "pv-1"))));
    put(
        key("Secret", "db"),
        member.find(key("Secret", "db")).orElseThrow().metadata(),
        new Manifest(map("data", map("theirs", "eA=="))));

    apply(
        plan(
            project(
                DECLARED,
                SECRET,
                object("PersistentVolumeClaim", "data", "spec", map("size", "2")))));

    assertThat(fields(claim).mappingAt("spec").fields()).containsKeys("volumeName", "size");
    assertThat(fields(key("Secret", "db")).mappingAt("data").fields())
        .containsKeys("theirs", "password");
  }

  @Test
  void onlyTheDeletionOfItsProjectDeletesANamespaceOrData() {
    var random = new Random(18);
    for (int step = 0; step < 500; step++) {
      var project =
          project(
              DECLARED,
              Stream.of(SECRET, CLAIM, LIMITS)
                  .filter(_ -> random.nextBoolean())
                  .toArray(Tree.Mapping[]::new));
      var adopting = new Ownership(OURS.owner(), Marks.FLEETWARDEN, true, KnownPolicies.UNKNOWN);
      var mode =
          List.of(
                  new DeliveryMode.Deliver(project),
                  new DeliveryMode.Deliver(project),
                  new DeliveryMode.Hold(project),
                  new DeliveryMode.Keep(),
                  new DeliveryMode.Withdraw(),
                  new DeliveryMode.Release(),
                  new DeliveryMode.Abandon(true))
              .get(random.nextInt(7));
      var kind =
          random.nextBoolean() ? new ProjectKind.Existing("shop") : new ProjectKind.Missing();
      var plan =
          new Assignment(OURS.owner(), 1, kind, Marks.FLEETWARDEN, true, mode)
              .plan(adopting, member, NOW);

      assertThat(plan.writes())
          .filteredOn(Write.Delete.class::isInstance)
          .extracting(write -> write.key().kind().kind())
          .isSubsetOf("LimitRange", "RoleBinding");
      apply(plan);
    }
    apply(
        project(DECLARED)
            .plan(
                new Ownership(OURS.owner(), Marks.FLEETWARDEN, true, KnownPolicies.UNKNOWN),
                member,
                NOW));
    assertThat(
            new ProjectKind.Deleted("shop", Optional.empty()).withdraw(OURS, member, NOW).writes())
        .extracting(write -> write.verb() + " " + write.key())
        .containsExactly("delete " + ADMINS, "delete " + NAMESPACE);
  }

  @Test
  void aPersonsWordsStayText() {
    var details = ProjectDetails.requested("shop", "${PASSWORD}", "true", "ann");
    var about =
        object(
            "ConfigMap",
            "about",
            "data",
            map("name", "${PROJECT_DISPLAYNAME}", "text", "${{PROJECT_DESCRIPTION}}"));

    var contents =
        template(about).contentsFor(details, VALUES, _ -> Optional.of(new Tree.Flag(true)));

    assertThat(contents.objects().getFirst().fields().mappingAt("data"))
        .isEqualTo(map("name", "${PASSWORD}", "text", "true"));
    assertThatThrownBy(() -> ProjectDetails.requested("shop", "\033[2J", "", "ann"))
        .hasMessageContaining("control character");
  }

  @Test
  void aRequestersWordsChooseNoRightAndNoObject() {
    var words = "${PROJECT_DESCRIPTION}";
    var binding = object("RoleBinding", "extra", "roleRef", map("name", "view"));
    var subjects = new Tree.Sequence(List.of(map("kind", "Group", "name", words)));

    assertThat(
            List.of(
                binding.with("roleRef", map("name", "${{PROJECT_DISPLAYNAME}}")),
                binding.with("roleRef", map("name", "${PROJECT_NAME}-admin")),
                binding.with("subjects", subjects),
                LIMITS.with("kind", new Tree.Text(words)),
                LIMITS.with("metadata", map("name", words)),
                LIMITS.with("spec", map("hard", map(words, "1"))),
                object("Namespace", "", "metadata", named("labels", map("tier", words))),
                object("Namespace", "", "metadata", named("annotations", map(words, "")))))
        .allSatisfy(
            object ->
                assertThatThrownBy(() -> template(object))
                    .hasMessageContainingAll("objects[0].", "whoever asks for a project"));
    assertThat(
            project(
                    ProjectDetails.requested("shop", "", "Our shop", "ann"),
                    binding.with("roleRef", map("kind", "Role", "name", "${PROJECT_NAME}")),
                    object("Namespace", "", "metadata", named("annotations", map("about", words))))
                .contents()
                .namespace()
                .annotation("about"))
        .contains("Our shop");
  }

  private static Tree.Mapping named(String field, Tree value) {
    return map("name", "${PROJECT_NAME}", field, value);
  }

  @Test
  void aGeneratedValueIsInNoNameAndNoMessage() {
    var project = project(DECLARED, SECRET);

    assertThat(project.redacted("Invalid value: \"s3cr\\\"et\""))
        .isEqualTo("Invalid value: \"(generated)\"");
    assertThat(project.toString()).doesNotContain("s3cr");
    assertThatThrownBy(() -> template(object("ConfigMap", "a-${PASSWORD}", "data", map())))
        .hasMessageContaining("objects[0].metadata: must hold no generated value");
  }

  @Test
  void aTemplateReachesNothingOutsideItsNamespace() {
    assertThatThrownBy(
            () ->
                template(
                    map(
                        "apiVersion",
                        "rbac.authorization.k8s.io/v1",
                        "kind",
                        "ClusterRoleBinding",
                        "metadata",
                        map("name", "x"))))
        .hasMessageContaining("has no namespace");
    assertThatThrownBy(
            () ->
                template(
                    LIMITS.with(
                        "metadata", map("name", "x", "namespace", "${PROJECT_NAME}-other"))))
        .hasMessageContaining("must be ${PROJECT_NAME}");
    assertThat(
            project(DECLARED, LIMITS.with("metadata", map("name", "x", "namespace", "kube-system")))
                .contents()
                .objects()
                .getFirst()
                .key())
        .isEqualTo(key("LimitRange", "x"));
    assertThat(plan(project(DECLARED, object("Node", "n", "spec", map()))).findings())
        .singleElement()
        .asString()
        .contains("has no namespace");
  }

  private void assertConflict(Project project, String message) {
    var plan = plan(project);
    assertThat(plan.findings()).singleElement().asString().contains("CONFLICT", message);
    assertThat(plan.steps()).allMatch(step -> step.phase() == StepPhase.REVOKE);
  }

  private Plan plan(Project project) {
    return project.plan(OURS, member, NOW);
  }

  private void apply(Plan plan) {
    member = member.after(plan.writes());
  }

  private void put(ObjectKey key, Metadata metadata, Content content) {
    member = member.after(List.of(new Write.Create(key, metadata, content)));
  }

  private Tree.Mapping fields(ObjectKey key) {
    return ((Manifest) member.find(key).orElseThrow().content()).fields();
  }

  private List<String> admins() {
    return BindingContent.of(member.find(ADMINS).orElseThrow()).subjects().stream()
        .map(Subject::name)
        .toList();
  }

  private static Snapshot emptyMember() {
    var listings = new HashMap<ResourceKind, Listing>();
    RbacKinds.WITH_NAMESPACES.forEach(
        kind ->
            listings.put(
                kind, new Listing.Complete("v1", kind.kind().startsWith("Role"), ObjectMap.EMPTY)));
    Stream.of("Secret", "PersistentVolumeClaim", "LimitRange", "Node")
        .forEach(
            kind ->
                listings.put(
                    key(kind, "").kind(),
                    new Listing.Complete("v1", !kind.equals("Node"), ObjectMap.EMPTY)));
    listings.put(key("Widget", "").kind(), Listing.NOT_SERVED);
    return new Snapshot(new KubernetesVersion("v1.34.3"), listings)
        .after(
            Stream.of("admin", "edit")
                .<Write>map(
                    role ->
                        new Write.Create(
                            ObjectKey.of(RbacKinds.CLUSTER_ROLE, role),
                            Metadata.NONE,
                            RoleContent.allowing(List.of())))
                .toList());
  }

  private static ProjectDetails declared(Subject... admins) {
    return new ProjectDetails(
        "shop", List.of(admins), "", "", Optional.empty(), Metadata.NONE, Map.of());
  }

  private static ProjectTemplate template(Tree.Mapping... objects) {
    return ProjectTemplate.checked(
        new Template(
            List.of(Parameter.of("PASSWORD", "", "expression", "[a-z]{9}", true)),
            Map.of(),
            List.of(objects)),
        false,
        _ -> Optional.empty());
  }

  private static Project project(ProjectDetails details, Tree.Mapping... objects) {
    return new Project(
        "shop",
        details.requester(),
        template(objects).contentsFor(details, VALUES, _ -> Optional.empty()));
  }

  private static ObjectKey key(String kind, String name) {
    return new ObjectKey(new ResourceKind("", kind, "v1"), "shop", name);
  }

  private static Tree.Mapping object(String kind, String name, String field, Tree value) {
    return map("apiVersion", "v1", "kind", kind, "metadata", map("name", name), field, value);
  }

  private static Tree.Mapping map(Object... pairs) {
    var mapping = Tree.Mapping.EMPTY;
    for (int i = 0; i < pairs.length; i += 2) {
      mapping =
          mapping.with(
              (String) pairs[i],
              pairs[i + 1] instanceof Tree tree ? tree : new Tree.Text((String) pairs[i + 1]));
    }
    return mapping;
  }
}
