package dev.fleetwarden.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.bootstrap.operator.Leadership;
import dev.fleetwarden.bootstrap.operator.Operator;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.util.List;
import org.junit.jupiter.api.Test;

class OperatorTest {
  @Test
  void aCatalogBecomesAccessAndIsShownAndWithdrawn() {
    TestClusters.startHubAndMembers(1);
    var member = TestClusters.member(1);
    var user = TestCluster.uniqueName("ann");
    try (var fleet = TestFleet.start()) {
      fleet.enrol("one", member, "env=prod");
      fleet.apply(
          """
          kind: RBACCatalog
          metadata: {name: readers}
          spec:
            clusterSelector: {matchLabels: {env: prod}}
            bindings:
            - name: %1$s
              clusterRole: %1$s
              clusterWide: true
              rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
              subjects: [{kind: User, name: %1$s}]
          """
              .formatted(user));
      fleet.awaitReason("MemberCluster", "one", "Connected");
      fleet.awaitReason("RBACCatalog", "readers", "Synced");
      TestFleet.eventually(
          () -> assertThat(member.allowed(user, List.of(), "get", "pods", "")).isTrue());
      TestFleet.eventually(
          () ->
              assertThat(fleet.cli("status").orThrow())
                  .containsPattern("one +Connected +v1\\S+ +0 +Synced")
                  .contains("all Ready"));
      assertThat(fleet.cli("status", "-o", "json").orThrow()).contains("\"synced\": 1");

      fleet.delete("RBACCatalog", "readers");
      fleet.awaitGone("RBACCatalog", "readers");
      TestFleet.eventually(
          () -> assertThat(member.allowed(user, List.of(), "get", "pods", "")).isFalse());
      TestFleet.eventually(
          () ->
              assertThat(fleet.get("MemberCluster", "one").path("status").has("policies"))
                  .isFalse());
    }
  }

  @Test
  void thePrintedCrdsApplyOverThoseThatTheOperatorInstalled() {
    try (var fleet = TestFleet.start()) {
      var crds = TestCli.run("manifests", "--crds").orThrow();

      var applied =
          fleet
              .hub()
              .kubectlWithInput(crds, "apply", "--server-side", "--dry-run=server", "-f", "-");

      assertThat(applied.err()).isEmpty();
      assertThat(applied.out()).contains("rbaccatalogs.fleetwarden.dev serverside-applied");
    }
  }

  @Test
  void aStandbyLeadsAsSoonAsTheLeaderStops() {
    try (var fleet = TestFleet.start("--leader-elect")) {
      TestFleet.eventually(
          () -> assertThat(fleet.operator().get(Leadership.class).mayWrite()).isTrue());
      try (var standby =
          Operator.start(
              RunOptions.parse(fleet.runFlags()), fleet.operator().get(Terminal.class))) {
        TestFleet.eventually(() -> assertThat(standby.isReady()).isTrue());
        assertThat(standby.get(Leadership.class).mayWrite()).isFalse();

        fleet.stopOperator();
        fleet.enrol("broken", "not a kubeconfig");

        fleet.awaitReason("MemberCluster", "broken", "InvalidKubeconfig");
        assertThat(standby.get(Leadership.class).mayWrite()).isTrue();
      }
    }
  }
}
