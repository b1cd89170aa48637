package dev.fleetwarden.soak;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static dev.fleetwarden.soak.QuotaScenario.KIND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.bench.Tenant;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.access.PublicEndpoint;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.quota.QuotaScope;
import dev.fleetwarden.kubeserver.Ports;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The short form of {@code bin/soak --quota}, and then what else only real servers show. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FleetQuotaTest {
  @TempDir static Path folder;
  @AutoClose static QuotaScenario scenario;
  private static TestFleet fleet;
  private static LoopbackSite site;
  private static Tenant hers;

  @BeforeAll
  static void open() throws IOException {
    scenario = new QuotaScenario(3, folder, 20_270_101);
    fleet = scenario.fleet;
    scenario.open();
    site = LoopbackSite.create(folder, Ports.take(), List.of("ann"));
    site.flags().forEach(fleet::addFlag);
  }

  @Test
  @Order(1)
  void thePromiseHoldsThroughBurstsAPartitionAChangeOfLeaderAndAWriteOff() {
    scenario.burstUnderFaults(
        () -> {
          scenario.killLeader();
          fleet.startOperator();
        });
    var greedy = scenario.oneNamespaceTakesNearlyAll();
    scenario.assertFallsQuiet();
    scenario.writeOff(greedy);
  }

  @Test
  @Order(2)
  void deletionLeavesNothing() {
    fleet.delete(KIND, "shop");
    fleet.awaitGone(KIND, "shop");
    for (var member : scenario.members) {
      var kinds = "resourcequotas,validatingadmissionpolicies,validatingadmissionpolicybindings";
      assertThat(member.kubectl("get", kinds, "-A", "-o", "name").orThrow()).isEmpty();
    }
    assertThat(scenario.ledgers()).isEmpty();
  }

  /** After the last policy with a ConfigMap for a parameter, a server sees no new ones. */
  @Test
  @Order(3)
  void aGateThatIsMadeAnewSeesNewSharesAndSelectsByAnnotation() {
    var member = scenario.members.getFirst();
    var owner = Map.of("openshift.io/requester", "zoë's");
    fleet.apply(
        """
        kind: FleetQuota
        metadata: {name: zoe}
        spec:
          clusterSelector: {matchLabels: {fleetwarden.dev/member: %s}}
          namespaceAnnotations: {openshift.io/requester: "zoë's"}
          hard: {requests.cpu: 10, requests.storage: 10Gi}
        """
            .formatted(member.name()));
    fleet.awaitReason(KIND, "zoe", "Synced");
    hers = Tenant.on(member, Map.of(), owner);
    eventually(() -> assertThat(hers.run("1")).isEmpty());

    fleet.patch(KIND, "zoe", "spec: {suspend: true}");
    fleet.awaitReason(KIND, "zoe", "Suspended");
    var unlabelled = Tenant.on(member, Map.of(), owner);
    eventually(
        () ->
            assertThat(unlabelled.run("0").orElse("")).contains("no share of the FleetQuota zoe"));
    assertThat(Tenant.on(member, Map.of(), Map.of("openshift.io/requester", "bob")).run("100"))
        .isEmpty();
    assertThat(Tenant.named(scenario.systemNamespace, member, Map.of(), owner).run("100"))
        .as("the operator's own namespace")
        .isEmpty();
    member.client().resourceQuotas().inNamespace(hers.namespace()).delete();
    eventually(() -> assertThat(hers.run("0").orElse("")).contains("no params found"));

    fleet.patch(KIND, "zoe", "spec: {suspend: false}");
    eventually(() -> assertThat(unlabelled.run("1")).isEmpty());
    eventually(() -> assertThat(hers.run("1")).isEmpty());
  }

  @Test
  @Order(4)
  void throughTheGatewayAPersonsDenialIsHeardAndOcShowsTheFleetsTotal() {
    var member = hers.cluster();
    member
        .kubectl(
            "create",
            "clusterrolebinding",
            "gateway",
            "--clusterrole=cluster-admin",
            "--user=operator")
        .orThrow();
    member
        .kubectl(
            "-n",
            hers.namespace(),
            "create",
            "rolebinding",
            "ann",
            "--clusterrole=edit",
            "--user=ann")
        .orThrow();
    fleet.patch("MemberCluster", member.name(), "spec: {gateway: true}");
    fleet.awaitReason("MemberCluster", member.name(), "Connected");
    var token = new PublicEndpoint(site).token("ann");
    // Three of ten are in use, and the rest is divided between two namespaces and the reserve.
    var large =
        "--overrides={\"spec\":{\"containers\":[{\"name\":\"c\",\"image\":\"c\",\"resources\":{\"requests\":{\"cpu\":\"5\"}}}]}}";
    eventually(
        () ->
            assertThat(oc(token, "run", "large", "--image=c", large).err())
                .contains("exceeded quota"));
    // Through the gateway again, which gives up on its event if the member is slow.
    eventually(
        () -> assertThat(oc(token, "run", "large", "--image=c", large).out()).contains("created"));
    eventually(
        () ->
            assertThat(oc(token, "describe", "appliedclusterresourcequota").orThrow())
                .contains("zoe", hers.namespace())
                .containsPattern("requests.cpu\\s+8\\s+10"));
    assertThat(oc(token, "get", "appliedclusterresourcequota", "zoe").orThrow())
        .contains("requests.cpu: 8/10");
    assertThat(oc(token, "get", "appliedclusterresourcequota", "-n", "default").err())
        .contains("Forbidden");
  }

  @Test
  @Order(5)
  void aQuotaThatWouldSelectEverythingOrLimitNothingIsRefused() {
    var quota = "{kind: FleetQuota, metadata: {name: bad}, spec: {clusterSelector: {}, %s}}";
    assertThatThrownBy(() -> fleet.apply(quota.formatted("namespaceSelector: {}, hard: {pods: 1}")))
        .hasMessageContaining(QuotaScope.MISSING);
    fleet.apply(quota.formatted("namespaceAnnotations: {a: b}, hard: {pod: 1}"));
    assertThat(TestFleet.ready(fleet.awaitReason(KIND, "bad", "Invalid")).path("message").asText())
        .contains("spec.hard.pod", "nothing that a ResourceQuota counts");
  }

  private static Command.Result oc(BearerToken token, String... arguments) {
    var member = MemberId.of(fleet.name(), hers.cluster().name());
    var command =
        Stream.of(
            Programs.require("oc").toString(),
            "--kubeconfig=/dev/null",
            "--cache-dir=" + folder.resolve("cache"),
            "--server=" + site.url().of(member),
            "--certificate-authority=" + site.authority(),
            "--token=" + token.value(),
            "--namespace=" + hers.namespace());
    return Command.run(Stream.concat(command, Stream.of(arguments)).toList(), "");
  }
}
