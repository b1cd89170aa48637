package dev.fleetwarden.bootstrap.review;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code plan}, {@code apply} and {@code prune} through a hub. */
class HubChangeTest {
  private static final String READERS =
      Direct.catalog(
          """
          clusterSelector: {matchLabels: {env: prod}}
          bindings:
          - name: NAME
            clusterRole: NAME
            clusterWide: true
            rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
            subjects: [{kind: User, name: NAME}]
          """);

  private TestFleet fleet;
  private TestCluster one;
  private TestCluster two;

  @BeforeEach
  void enrol() {
    TestClusters.startHubAndMembers(2);
    one = TestClusters.member(1);
    two = TestClusters.member(2);
    fleet = TestFleet.start();
    fleet.enrol("one", one, "env=prod");
    fleet.enrol("two", two, "env=test");
    // apply tells of a member, and waits for it, only once it has a status.
    fleet.awaitReason("MemberCluster", "one", "Connected");
    fleet.awaitReason("MemberCluster", "two", "Connected");
  }

  @AfterEach
  void stop() {
    fleet.close();
  }

  @Test
  void planForetellsWhatTheOperatorWritesForAPolicyAndForANewLabel() {
    var relabel =
        "apiVersion: fleetwarden.dev/v1\nkind: MemberCluster\nmetadata: {name: two, labels: {env: prod}}\nspec: {kubeconfigSecretRef: {name: two-kubeconfig}}\n";
    var mark = one.audit().mark();
    var plan = Direct.json(with(READERS, "plan", "-o", "json").orThrow());
    assertThat(fleet.get("RBACCatalog", "team").isMissingNode()).isTrue();

    var applied = with(READERS, "apply");

    assertThat(applied.orThrow()).contains("Synced on 1 of 1 member");
    assertThat(applied.err())
        .contains("/team created", "one: RBACCatalog/" + fleet.name() + "/team: Synced");
    eventually(
        () ->
            assertThat(Direct.made(one, mark, fleet.name()))
                .hasSize(2)
                .containsExactlyInAnyOrderElementsOf(Direct.foretold(plan, "one")));

    var second = two.audit().mark();
    var relabelled = Direct.json(with(relabel, "plan", "-o", "json").orThrow());
    assertThat(Direct.json(with(relabel, "plan", "-o", "json", "--dry-run=client").orThrow()))
        .isEqualTo(relabelled);
    assertThat(relabelled.at("/access/0/gained/0/subject/name").asText()).isEqualTo(fleet.name());
    var both = with(READERS + "---\n" + relabel, "apply");
    assertThat(both.orThrow()).contains("Synced on 2 of 2 members");
    assertThat(both.err()).contains("/team unchanged", "/two configured");
    eventually(
        () ->
            assertThat(Direct.made(two, second, fleet.name()))
                .hasSize(2)
                .containsExactlyInAnyOrderElementsOf(Direct.foretold(relabelled, "two")));

    var saved =
        fleet
            .hub()
            .kubectl("get", "rbaccatalogs,memberclusters", "-n", fleet.name(), "-o", "yaml")
            .orThrow();
    assertThat(with(saved, "plan", "--exit-code").orThrow()).isEqualTo("No changes.\n");
  }

  @Test
  void labelsAndASelectorThatChangeTogetherNeverMeetTheOthersOldState() {
    var member =
        """
        ---
        apiVersion: fleetwarden.dev/v1
        kind: MemberCluster
        metadata: {name: %1$s, labels: {%2$s}}
        spec: {kubeconfigSecretRef: {name: %1$s-kubeconfig}}
        """;
    with(READERS, "apply").orThrow();
    var onOne = one.audit().mark();
    var onTwo = two.audit().mark();

    var applied =
        with(
            READERS.replace("env: prod", "env: live")
                + member.formatted("one", "env: live")
                + member.formatted("two", "env: prod"),
            "apply");

    assertThat(applied.orThrow()).contains("Synced on 1 of 1 member");
    assertThat(Direct.made(one, onOne, fleet.name())).as("what one lost for a moment").isEmpty();
    assertThat(Direct.made(two, onTwo, fleet.name())).as("what two had for a moment").isEmpty();
    assertThat(fleet.get("RBACCatalog", "team").at("/spec/suspend").asBoolean()).isFalse();
  }

  @Test
  void withNoOperatorApplyTimesOutAndTheRestWorks() {
    with(READERS, "apply").orThrow();
    fleet.stopOperator();

    var applied = with(READERS.replace("[get]", "[get, list]"), "apply", "--timeout", "1s");
    assertThat(applied.exitCode()).isEqualTo(1);
    assertThat(applied.out()).contains("No operator has seen this generation");
    assertThat(applied.err()).contains("not finished after 1s");
    assertThat(fleet.cli("who-can", "get", "po", "-l", "env=prod").orThrow())
        .containsPattern(
            "one +User +" + fleet.name() + " +\\* +\\* +ClusterRoleBinding/" + fleet.name());
    assertThat(fleet.cli("access", fleet.name()).orThrow()).containsPattern("one +\\* +get +pods");
    assertThat(fleet.cli("prune", "--yes").orThrow()).isEmpty();

    fleet.patch("RBACCatalog", "team", "metadata: {finalizers: null}");
    fleet.delete("RBACCatalog", "team");
    assertThat(fleet.cli("prune").orThrow())
        .contains("ClusterRoleBinding/" + fleet.name(), "RBACCatalog/" + fleet.name() + "/team");
    assertThat(one.client().rbac().clusterRoles().withName(fleet.name()).get()).isNotNull();
    fleet.cli("prune", "--yes").orThrow();
    assertThat(one.client().rbac().clusterRoles().withName(fleet.name()).get()).isNull();
  }

  @Test
  void aKubeconfigThatRunsAProgramIsRefusedHereToo() {
    fleet.enrol(
        "odd",
        one.kubeconfig()
            .replaceFirst(
                "client-certificate-data",
                "exec: {command: /bin/false}\n    client-certificate-data"));

    var asked = fleet.cli("who-can", "get", "secrets");

    assertThat(asked.exitCode()).isEqualTo(1);
    assertThat(asked.err()).contains("odd did not answer", "exec");
    assertThat(asked.out()).contains("system:masters");
  }

  private Command.Result with(String documents, String... arguments) {
    var all = Stream.concat(Stream.of(arguments), Stream.of("-f", "-", "-n", fleet.name()));
    return TestCli.run(
        Map.of("KUBECONFIG", fleet.hub().kubeconfigFile().toString()),
        documents.replace("NAME", fleet.name()),
        all.toArray(String[]::new));
  }

  @Test
  void aHubTakesOverFromAPipelineWithNoWriteAndOnlyItAppliesTheOtherKinds() {
    var files =
        READERS.replace("env: prod", "fleetwarden.dev/member: one")
            + "---\napiVersion: fleetwarden.dev/v1\nkind: ProjectPolicy\nmetadata: {name: ids}\nspec: {clusterSelector: {matchLabels: {env: none}}}\n";
    var direct =
        with(
            files.replace("member: one", "member: " + one.name()),
            "apply",
            "--direct",
            "--kubeconfig=" + one.kubeconfigFile());
    assertThat(direct.orThrow()).contains("Synced on 1 of 1");
    assertThat(direct.err()).contains("skipped: 1 ProjectPolicy");
    eventually(() -> assertThat(one.allowed(fleet.name(), List.of(), "get", "pods", "")).isTrue());
    var mark = one.audit().mark();

    assertThat(with(files, "apply").orThrow()).contains("Synced on 1 of 1", "/ids: NoMembers");

    assertThat(Direct.made(one, mark, fleet.name())).isEmpty();
  }
}
