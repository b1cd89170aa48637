package dev.fleetwarden.bootstrap.backup;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.fleetwarden.bootstrap.Backups;
import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.domain.delivery.object.Marks;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeserver.Ports;
import dev.fleetwarden.testkit.AuditLog;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fleet with one member, through the loss of its hub and back. */
class BackupTest {
  private static final String CATALOG = "RBACCatalog";

  private final TestCluster member = TestClusters.member(2);
  @AutoClose private final TestFleet fleet = TestFleet.start();
  private final Backups backups = new Backups(fleet);
  private final String ann = fleet.name() + "-ann";
  private final String bob = fleet.name() + "-bob";

  @BeforeEach
  void deliver() {
    fleet.enrol("one", member.kubeconfig(fleet.name(), "system:masters"));
    grant(ann, bob);
  }

  private void grant(String... users) {
    fleet.apply(
        """
        kind: RBACCatalog
        metadata: {name: readers}
        spec:
          clusterSelector: {}
          bindings:
          - {name: %1$s, clusterRole: %1$s, clusterWide: true, subjects: %2$s, rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}
        """
            .formatted(
                fleet.name(),
                Stream.of(users).map(user -> "{kind: User, name: " + user + "}").toList()));
    fleet.awaitReason(CATALOG, "readers", "Synced");
  }

  private void turnOnSignIn(Path files) throws IOException {
    LoopbackSite.create(files, Ports.take(), List.of(ann)).flags().forEach(fleet::addFlag);
    fleet.addFlag("--system-namespace=" + TestCluster.uniqueName("system"));
    fleet.restartOperator();
  }

  private boolean mayRead(String user) {
    return member.allowed(user, List.of(), "get", "pods", "");
  }

  private String kubeconfigOnHub() {
    return fleet
        .hub()
        .kubectl("-n", fleet.name(), "get", "secret/one-kubeconfig", "-o", "jsonpath={.data.value}")
        .orThrow();
  }

  private List<AuditLog.Request> writesSince(AuditLog.Mark mark) {
    return member.audit().writesSince(mark, fleet.name());
  }

  @Test
  void aLostFleetComesBackWithItsOwnersAndNoWriteToAMember(@TempDir Path files) throws IOException {
    fleet
        .hub()
        .kubectl("-n", fleet.name(), "create", "configmap", "note", "--from-literal=by=ann")
        .orThrow();
    fleet.apply(
        "{kind: AdmissionPolicySet, metadata: {name: rails}, spec: {clusterSelector: {}, manifests: []}}");
    fleet.awaitReason("AdmissionPolicySet", "rails", "Synced");
    var ours = backups.take();
    var kubectls = backups.takeWithKubectl(files);
    var items = Json.MAPPER.readTree(ours).path("items");
    assertThat(items.findValuesAsText("kind"))
        .contains("Namespace", "Secret", "ControllerRevision", "ConfigMap", CATALOG);
    var mark = member.audit().mark();

    for (var backup : List.of(ours, kubectls)) {
      backups.lose();
      assertThat(backups.restore(backup).orThrow()).contains("Restored 6 objects.");
      assertThat(Json.MAPPER.readTree(backups.take()).path("items")).isEqualTo(items);
      assertThat(backups.restore(backup).orThrow()).contains("Nothing to restore.");
      assertThat(
              fleet
                  .hub()
                  .kubectl(
                      "-n",
                      fleet.name(),
                      "get",
                      "controllerrevisions",
                      "-o",
                      "jsonpath={..ownerReferences[0].uid}")
                  .orThrow())
          .isEqualTo(fleet.get("AdmissionPolicySet", "rails").at("/metadata/uid").asText());
    }
    backups.lose();
    fleet.hub().kubectlWithInput(kubectls, "apply", "--server-side", "-f", "-").orThrow();
    assertThat(backups.restore(ours).orThrow())
        .contains("Nothing to restore. Repaired the owner references of 1 object.");

    fleet.startOperator().awaitReason(CATALOG, "readers", "Synced");
    assertThat(writesSince(mark)).isEmpty();
  }

  /** Or a label that Git has dropped would go on selecting the member, and a gateway stay open. */
  @ParameterizedTest
  @ValueSource(strings = {"edited", "lost", "half restored"})
  void anApplyStillRemovesItsOwnFieldsAfterARestoreAndNobodyElses(String hub) throws IOException {
    fleet.patch("MemberCluster", "one", "metadata: {labels: {owner: ann, both: x}}");
    applyMember("{env: prod, tier: gold, both: x}", "gateway: true");
    var backup = backups.take();
    applyMember("{tier: silver}", "");

    if (!hub.equals("edited")) {
      backups.lose();
    }
    if (hub.equals("half restored")) {
      var objectsAlone = Json.MAPPER.readTree(backup);
      objectsAlone.withObjectProperty("backup").remove("managedFields");
      backups.restore(objectsAlone.toString(), "--yes").orThrow();
    }
    backups.restore(backup, "--yes").orThrow();
    var restored = fleet.get("MemberCluster", "one");
    assertThat(restored.at("/metadata/labels/env").asText()).isEqualTo("prod");
    assertThat(restored.at("/spec/gateway").asBoolean()).isTrue();

    applyMember("{ring: first}", "");

    var member = fleet.get("MemberCluster", "one");
    assertThat(member.at("/metadata/labels").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("ring", "owner", "both");
    assertThat(member.at("/spec/gateway").asBoolean()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"prod", "edited"})
  void aManagerThatHasLetGoSinceTheBackupGetsNoFieldThatTheRestoreLeavesAlone(String env)
      throws IOException {
    applyMemberAs("retired", "labels: {env: prod}", "gateway: true");
    var backup = backups.take();
    applyMemberAs("flux", "labels: {env: %s}".formatted(env), "gateway: true");
    applyMemberAs("retired", "", "");

    backups.restore(backup, "--yes").orThrow();
    applyMemberAs("flux", "", "");

    assertThat(fleet.get("MemberCluster", "one").at("/spec/gateway").asBoolean()).isFalse();
  }

  @Test
  void kubectlTakesABackupOfAppliedObjectsAndAddsNothingToThem() throws IOException {
    applyMember("{env: prod}", "");
    var before = fleet.get("MemberCluster", "one").at("/metadata/annotations");
    var backup = backups.take();
    backups.lose();

    fleet.hub().kubectlWithInput(backup, "apply", "--server-side", "-f", "-").orThrow();

    assertThat(fleet.get("MemberCluster", "one").at("/metadata/annotations")).isEqualTo(before);
  }

  private static String memberFile(String metadata, String spec) {
    return "{apiVersion: fleetwarden.dev/v1, kind: MemberCluster, metadata: {name: one, %s}, spec: {kubeconfigSecretRef: {name: one-kubeconfig}, %s}}"
        .formatted(metadata, spec);
  }

  private void applyMemberAs(String manager, String metadata, String spec) {
    var file = memberFile(metadata, spec);
    fleet
        .hub()
        .kubectlWithInput(
            "---\n" + file,
            "apply",
            "--server-side",
            "--force-conflicts",
            "--field-manager=" + manager,
            "-n",
            fleet.name(),
            "-f",
            "-")
        .orThrow();
  }

  private void applyMember(String labels, String spec) {
    var file = memberFile("labels: " + labels, spec);
    var hub = "--kubeconfig=" + fleet.hub().kubeconfigFile();
    TestCli.run(Map.of(), file, "apply", "--wait=false", hub, "-n", fleet.name(), "-f", "-")
        .orThrow();
  }

  @Test
  void anOlderBackupNeedsConsentToGrantAgainAndKeepsARenewedCredential() throws IOException {
    var backup = backups.take();
    grant(ann);
    fleet.putKubeconfig(
        "one-kubeconfig", member.kubeconfig(fleet.name(), "system:masters", "renewed"));
    var renewed = kubeconfigOnHub();
    long generation = fleet.get(CATALOG, "readers").at("/metadata/generation").asLong();

    var refused = backups.restore(backup);
    assertThat(refused.exitCode()).isEqualTo(1);
    assertThat(refused.out())
        .containsPattern("replace +RBACCatalog +readers")
        .containsPattern("(?s)Access on one.*" + bob);
    assertThat(refused.err()).contains("nothing was written: access would change on one", "--yes");
    assertThat(backups.restore(backup, "--yes", "--dry-run").orThrow()).contains("It needs --yes");
    assertThat(fleet.get(CATALOG, "readers").at("/metadata/generation").asLong())
        .isEqualTo(generation);

    assertThat(backups.restore(backup, "--yes").orThrow())
        .containsPattern("keep +Secret +one-kubeconfig");
    TestFleet.eventually(() -> assertThat(mayRead(bob)).isTrue());
    assertThat(kubeconfigOnHub()).isEqualTo(renewed);
    assertThat(fleet.get(CATALOG, "readers").at("/metadata/finalizers")).isNotEmpty();
  }

  /** Only the later catalog names bob, and only the older member has the label that it selects. */
  @Test
  void aRollBackUnderARunningOperatorGrantsNothingThatNeitherStateDoes() throws IOException {
    var hub = fleet.hub();
    hub.kubectl("-n", fleet.name(), "label", "membercluster/one", "env=dev").orThrow();
    var catalog =
        """
        {kind: RBACCatalog, metadata: {name: dev}, spec: {clusterSelector: {matchLabels: {env: dev}}, bindings: [%s]}}
        """;
    fleet.apply(catalog.formatted(""));
    var backup = backups.take();
    hub.kubectl("-n", fleet.name(), "label", "membercluster/one", "env-").orThrow();
    fleet.awaitReason(CATALOG, "dev", "NoMembers");
    fleet.apply(
        catalog.formatted(
            "{name: %1$s-dev, clusterRole: %1$s, clusterWide: true, subjects: [{kind: User, name: %2$s}]}"
                .formatted(fleet.name(), bob)));
    fleet.awaitReason(CATALOG, "dev", "NoMembers");
    long generation = fleet.get(CATALOG, "dev").at("/metadata/generation").asLong();
    var mark = member.audit().mark();

    assertThat(backups.restore(backup).orThrow()).contains("Restored 2 objects.");

    fleet.awaitReason(CATALOG, "dev", "Synced");
    assertThat(fleet.get(CATALOG, "dev").at("/metadata/generation").asLong())
        .as("suspended, and then replaced")
        .isEqualTo(generation + 2);
    assertThat(writesSince(mark)).isEmpty();
  }

  @Test
  void anOlderGroupNeedsConsentToLetSomebodyBreakGlassAgain(@TempDir Path files)
      throws IOException {
    turnOnSignIn(files);
    var group = "{kind: UserGroup, metadata: {name: sre}, spec: {users: [%s]}}";
    fleet.apply(group.formatted(ann));
    fleet.apply(
        """
        {kind: AccessPolicy, metadata: {name: glass}, spec: {clusterSelector: {}, approvals: 0,
          requesters: [{kind: Group, name: sre}], clusterRoles: [edit], clusterWide: true, maxDuration: 1h}}
        """);
    var backup = backups.take();
    fleet.apply(group.formatted(bob));

    var refused = backups.restore(backup);

    assertThat(refused.exitCode()).isEqualTo(1);
    assertThat(refused.err()).contains("nothing was written", "who may ask or approve");
  }

  @Test
  void anExpiredCredentialIsNamedAndGivesWayToOneThatWorks() throws IOException {
    var working = kubeconfigOnHub();
    var good = backups.take();
    var yesterday = Instant.now().minus(Duration.ofDays(1));
    fleet.putKubeconfig(
        "one-kubeconfig",
        member.kubeconfig(
            fleet.name(), List.of("system:masters"), yesterday, yesterday.plusSeconds(60)));
    fleet.apply(
        "{kind: CertificateLease, metadata: {name: one}, spec: {secretRef: {name: one-kubeconfig}}}");
    var stale = backups.take();
    backups.lose();

    assertThat(backups.restore(stale).err()).contains("cannot be ruled out");
    var restored = backups.restore(stale, "--yes");
    assertThat(restored.exitCode()).isEqualTo(1);
    assertThat(restored.out())
        .contains(
            "MemberCluster/one no longer works",
            "CertificateLease/one no longer works: its certificate expired",
            "Restored 4 objects.");

    assertThat(backups.restore(good).orThrow()).containsPattern("replace +Secret +one-kubeconfig");
    assertThat(kubeconfigOnHub()).isEqualTo(working);
  }

  @Test
  void aBackupFromBeforeALockGivesItsUserNothingWhetherOrNotTheHubHasTheLock() throws IOException {
    var backup = backups.take();
    fleet.apply(
        "{kind: AccessLock, metadata: {name: bob}, spec: {user: %s, reason: HR-12}}"
            .formatted(bob));
    fleet.awaitReason("AccessLock", "bob", "Synced");
    grant(ann);
    var mark = member.audit().mark();

    assertThat(backups.restore(backup).orThrow())
        .containsPattern("keep +AccessLock +bob")
        .contains("Restored 1 object.")
        .doesNotContain("Access on");
    fleet.awaitReason(CATALOG, "readers", "Synced");
    assertThat(backups.take()).contains("HR-12");

    backups.lose();
    assertThat(backups.restore(backup).orThrow()).doesNotContain("Access on");
    fleet.startOperator().awaitReason("AccessLock", "bob", "Synced");
    fleet.awaitReason(CATALOG, "readers", "Synced");
    assertThat(mayRead(bob)).isFalse();
    assertThat(writesSince(mark)).isEmpty();

    fleet.delete("AccessLock", "bob");
    TestFleet.eventually(() -> assertThat(mayRead(bob)).isTrue());
  }

  /** The hub is lost while a request is active, so its binding is still on the member. */
  @Test
  void aRequestComesBackAsHistoryAndThePlanShowsWhoLosesItsAccess(@TempDir Path files)
      throws IOException {
    turnOnSignIn(files);
    var cy = fleet.name() + "-cy";
    var file = (ObjectNode) Json.MAPPER.readTree(backups.take());
    backups.lose();
    var now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    var request =
        """
        {apiVersion: fleetwarden.dev/v1, kind: AccessRequest, metadata: {name: r, namespace: %1$s},
          spec: {policy: p, requester: %2$s, member: one, clusterRole: %1$s, clusterWide: true, duration: 1h, reason: INC-1, requestedAt: '%3$s'},
          status: {state: Active, history: [{action: Requested, user: %2$s, time: '%3$s'}, {action: Approved, user: lead, time: '%3$s'}, {action: Activated, time: '%3$s'}]}}
        """
            .formatted(fleet.name(), cy, now);
    file.withArrayProperty("items").add(new YAMLMapper().readTree(request));
    var marks =
        Marks.FLEETWARDEN.stamp(
            Metadata.NONE, new PolicyId("AccessRequest", new FleetName(fleet.name()), "r"));
    member.apply(
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %s, labels: %s, annotations: %s}, roleRef: {kind: ClusterRole, name: %s}, subjects: [{kind: User, name: %1$s}]}"
            .formatted(
                cy,
                Json.tree(marks.labels().entries()),
                Json.tree(marks.annotations()),
                fleet.name()));

    var refused = backups.restore(file.toString());
    assertThat(refused.out()).containsPattern("(?s)Access on one.*" + cy);
    assertThat(refused.err()).contains("nothing was written: access would change on one");

    backups.restore(file.toString(), "--yes").orThrow();
    var status = fleet.startOperator().awaitReason("AccessRequest", "r", "NotGenuine");
    assertThat(status.path("history").findValuesAsText("action"))
        .containsExactly("Requested", "Approved", "Activated", "Revoked");
    assertThat(status.path("history").findValuesAsText("user")).contains("lead");
    TestFleet.eventually(() -> assertThat(mayRead(cy)).isFalse());
  }

  @Test
  void aBackupSaysWhatItsCallerMayNotReadAndSoDoesItsRestore(@TempDir Path files)
      throws IOException {
    var hub = fleet.hub();
    hub.apply(
        """
        {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: partial, namespace: %1$s},
          rules: [{apiGroups: ['*'], resources: [namespaces, memberclusters, rbaccatalogs], verbs: [get, list]}]}
        ---
        {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: partial, namespace: %1$s},
          roleRef: {kind: Role, name: partial}, subjects: [{kind: User, name: %2$s}]}
        """
            .formatted(fleet.name(), ann));
    TestFleet.eventually(
        () -> assertThat(hub.allowed(ann, List.of(), "get", "namespaces", fleet.name())).isTrue());
    var kubeconfig = Files.writeString(files.resolve("kubeconfig"), hub.kubeconfig(ann));

    var partial = TestCli.run("backup", "--kubeconfig=" + kubeconfig, "-n", fleet.name());

    assertThat(partial.exitCode()).isEqualTo(1);
    assertThat(partial.err())
        .contains("holds credentials", "incomplete; it lacks each Secret: secrets is forbidden");
    var restored = backups.restore(partial.out());
    assertThat(restored.exitCode()).isEqualTo(1);
    assertThat(restored.err()).contains("incomplete; it lacks each Secret");
    assertThat(backups.restore(partial.out(), "-n", "other").exitCode()).isEqualTo(2);
  }
}
