package dev.fleetwarden.bootstrap.discovery;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.testkit.SharedData;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Cluster API's own CRD, on a hub that collects no garbage. */
class CapiDiscoveryTest {
  private static final String CRD = "rosa/crds/cluster.x-k8s.io_clusters.yaml";
  private static final ApiResource CLUSTERS =
      new ApiResource("cluster.x-k8s.io", "v1beta2", "clusters", true);

  @Test
  void aClusterIsAMemberFromWhenItsControlPlaneIsUpUntilItGoes() {
    var crd = SharedData.read(CRD);
    try (var hub = TestClusters.builder("capi").start();
        var fleet = TestFleet.on(hub, "--controllers=members,capi-discovery").startOperator()) {
      hub.apply(crd);
      hub.awaitCrds();
      fleet.putKubeconfig("edge-kubeconfig", hub.kubeconfig());
      List.of("unborn", "edge")
          .forEach(name -> put(fleet, name, Map.of("env", "prod", "ring", "a")));
      setUp(fleet, "edge", true);

      fleet.awaitReason("MemberCluster", "edge", "Connected");
      assertThat(labels(fleet, "edge")).isEqualTo("{\"env\":\"prod\",\"ring\":\"a\"}");
      assertThat(fleet.get("MemberCluster", "edge").at("/metadata/ownerReferences/0/kind").asText())
          .isEqualTo("Cluster");

      fleet.stopOperator();
      fleet.connection().send(ApiRequest.delete(CLUSTERS.object(fleet.name(), "edge")));
      fleet.startOperator();
      fleet.awaitGone("MemberCluster", "edge");

      assertThat(fleet.get("MemberCluster", "unborn").isMissingNode()).isTrue();
    }
  }

  @Test
  void v1beta1SaysThatAControlPlaneIsUpInEitherOfTwoWaysAndAnUpgradeIsFollowed()
      throws IOException {
    var crd = new YAMLMapper().readTree(SharedData.read(CRD));
    var versions = crd.withObject("/spec").withArrayProperty("versions");
    versions.removeIf(version -> !version.path("name").asText().equals("v1beta1"));
    ((ObjectNode) versions.get(0)).put("storage", true).put("served", true);
    var older = new ApiResource("cluster.x-k8s.io", "v1beta1", "clusters", true);
    var condition =
        Map.of(
            "type",
            "ControlPlaneInitialized",
            "status",
            "True",
            "lastTransitionTime",
            "2027-01-01T00:00:00Z");
    try (var hub = TestClusters.builder("capi-older").start();
        var fleet = TestFleet.on(hub, "--controllers=capi-discovery")) {
      hub.apply(crd.toString());
      hub.awaitCrds();
      Map.of(
              "unborn", Map.of("controlPlaneReady", false),
              "ready", Map.of("controlPlaneReady", true),
              "doomed", Map.of("controlPlaneReady", true),
              "initialized", Map.of("conditions", List.of(condition)))
          .forEach(
              (name, status) -> {
                hub.apply(
                    "{apiVersion: %s, kind: Cluster, metadata: {name: %s, namespace: %s}}"
                        .formatted(older.apiVersion(), name, fleet.name()));
                fleet
                    .connection()
                    .send(
                        ApiRequest.mergePatch(
                            older.object(fleet.name(), name, "status"), Map.of("status", status)));
              });

      // Of the group's kinds, only this one has its preferred version.
      hub.apply(SharedData.read("rosa/crds/cluster.x-k8s.io_machinepools.yaml"));
      hub.awaitCrds();

      fleet.startOperator();

      awaitMembers(fleet, "doomed", "initialized", "ready");

      // The garbage collector may delete a member whose owner's version is not served, each time.
      ((ObjectNode) versions.get(0)).put("served", false);
      hub.apply(crd.toString());
      var read = fleet.operator().get(WatchCaches.class).of(older);
      eventually(() -> assertThat(read.fault()).isPresent());
      fleet.delete("MemberCluster", "initialized");
      await()
          .during(Duration.ofSeconds(1))
          .until(() -> fleet.get("MemberCluster", "initialized").isMissingNode());

      var upgraded = new YAMLMapper().readTree(SharedData.read(CRD));
      for (var version : upgraded.at("/spec/versions")) {
        ((ObjectNode) version).put("served", version.path("storage").asBoolean());
      }
      hub.apply(upgraded.toString());
      eventually(() -> assertThat(isServed(fleet, CLUSTERS) && !isServed(fleet, older)).isTrue());
      put(fleet, "late", Map.of());
      setUp(fleet, "late", true);
      fleet.connection().send(ApiRequest.delete(CLUSTERS.object(fleet.name(), "doomed")));

      awaitMembers(fleet, "initialized", "late", "ready");
      eventually(
          () ->
              assertThat(
                      fleet
                          .get("MemberCluster", "ready")
                          .at("/metadata/ownerReferences/0/apiVersion")
                          .asText())
                  .isEqualTo(CLUSTERS.apiVersion()));
    }
  }

  private static boolean isServed(TestFleet fleet, ApiResource kind) {
    var path = "/" + String.join("/", kind.collection(fleet.name()));
    return fleet.hub().kubectl("get", "--raw", path).exitCode() == 0;
  }

  private static void awaitMembers(TestFleet fleet, String... names) {
    var members = fleet.hub().client().resources(MemberCluster.class).inNamespace(fleet.name());
    eventually(
        () ->
            assertThat(members.list().getItems())
                .extracting(member -> member.getMetadata().getName())
                .containsExactly(names));
  }

  private static void put(TestFleet fleet, String name, Map<String, String> labels) {
    var cluster =
        Map.of(
            "apiVersion",
            CLUSTERS.apiVersion(),
            "kind",
            "Cluster",
            "metadata",
            Map.of("name", name, "labels", labels),
            "spec",
            Map.of("paused", false));
    fleet.connection().send(ApiRequest.apply(CLUSTERS.object(fleet.name(), name), cluster));
  }

  private static void setUp(TestFleet fleet, String name, boolean up) {
    var status =
        Map.of(
            "status",
            Map.of(
                "phase",
                "Provisioned",
                "initialization",
                Map.of("controlPlaneInitialized", up, "infrastructureProvisioned", true)));
    fleet
        .connection()
        .send(ApiRequest.mergePatch(CLUSTERS.object(fleet.name(), name, "status"), status));
  }

  private static String labels(TestFleet fleet, String member) {
    return fleet.get("MemberCluster", member).at("/metadata/labels").toString();
  }
}
