package dev.fleetwarden.bootstrap.controlplane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalControlPlaneTest {
  private static final String KIND = "LocalControlPlane";

  @Test
  void aClusterJoinsTheFleetAndLeavesWithItsControlPlane(@TempDir Path data) {
    try (var fleet = TestFleet.start("--controllers=members,local", "--local-dir=" + data)) {
      fleet.apply(
          "{kind: LocalControlPlane, metadata: {name: lab, labels: {env: lab}}, spec: {featureGates: {'a,b': true}}}");
      assertThat(fleet.awaitReason(KIND, "lab", "Invalid").toString())
          .contains("spec.featureGates");
      fleet.patch(KIND, "lab", "spec: {suspend: true, featureGates: null}");
      fleet.awaitReason(KIND, "lab", "Suspended");
      assertThat(data).isEmptyDirectory();

      fleet.patch(KIND, "lab", "spec: {suspend: false}");
      await()
          .atMost(Duration.ofMinutes(3))
          .until(() -> !fleet.get("MemberCluster", "lab").isMissingNode());
      var server = fleet.awaitReason(KIND, "lab", "Running").path("server");
      assertThat(fleet.awaitReason("MemberCluster", "lab", "Connected").path("server"))
          .isEqualTo(server);
      assertThat(fleet.get("MemberCluster", "lab").at("/metadata/labels/env").asText())
          .isEqualTo("lab");

      var relabelled =
          "{apiVersion: fleetwarden.dev/v1, kind: LocalControlPlane, metadata: {name: lab, labels: {env: test}}, spec: {}}";
      var hub = "--kubeconfig=" + fleet.hub().kubeconfigFile();
      assertThat(
              TestCli.run(Map.of(), relabelled, "plan", hub, "-n", fleet.name(), "-f", "-")
                  .orThrow())
          .containsPattern("(?s)update MemberCluster/\\S+/lab.*env: test");

      fleet.delete(KIND, "lab");
      fleet.awaitGone(KIND, "lab");
      fleet.awaitGone("MemberCluster", "lab");
      assertThat(
              fleet
                  .connection()
                  .find(ApiRequest.get(ApiResource.SECRETS.object(fleet.name(), "lab-kubeconfig"))))
          .isEmpty();
      assertThat(data).isEmptyDirectory();
    }
  }
}
