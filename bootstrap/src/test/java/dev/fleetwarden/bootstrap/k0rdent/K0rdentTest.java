package dev.fleetwarden.bootstrap.k0rdent;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.operator.Operator;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeserver.Ports;
import dev.fleetwarden.testkit.Relay;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** k0rdent's objects, served by the controller {@code k0rdent}. */
class K0rdentTest {
  private static final ApiResource DEPLOYMENTS =
      new ApiResource("k0rdent.mirantis.com", "v1beta1", "clusterdeployments", true);
  private static final String READER =
      "{name: NAME, clusterRole: NAME, rules: [{apiGroups: [''], resources: [pods], verbs: [get]}], subjects: [{kind: User, name: NAME}]}";
  private static final Map<String, String> MARKS =
      Map.of(
          "k0rdent.mirantis.com/managed-by",
          "rbac-operator",
          "k0rdent.mirantis.com/managed",
          "true");

  private TestFleet fleet;
  private TestCluster member;
  private String name;

  @BeforeAll
  static void defineTheKinds() {
    TestClusters.startHubAndMembers(2);
    K0rdentCrds.NO_GRANT_FIELD.installOn(TestClusters.hub());
  }

  @BeforeEach
  void start() {
    member = TestClusters.member(2);
    fleet = TestFleet.on(TestClusters.hub(), "--controllers=k0rdent");
    name = fleet.name();
  }

  @AfterEach
  void stop() {
    fleet.close();
    member
        .kubectl("delete", "clusterroles,clusterrolebindings", "-l", "k0rdent.mirantis.com/managed")
        .orThrow();
  }

  @Test
  void aPolicyIsGrantedRepairedKeptWhileMissingAndRevokedWithItsReference() {
    fleet.startOperator();
    policy(READER);
    reference("team");
    var theirs =
        Map.of(
            "type",
            "Ready",
            "status",
            "True",
            "reason",
            "Succeeded",
            "message",
            "",
            "lastTransitionTime",
            "2026-01-01T00:00:00Z");
    awaitCondition("Unknown Progressing");
    patchStatus(Map.of("conditions", List.of(theirs, ours())));

    fleet.putKubeconfig("edge-kubeconfig", member.kubeconfig());
    awaitCondition("True Succeeded");
    var binding = member.client().rbac().clusterRoleBindings().withName("k0rdent-" + name);
    assertThat(binding.get().getMetadata().getLabels()).isEqualTo(MARKS);
    binding.delete();
    eventually(() -> assertThat(binding.get()).isNotNull());
    eventually(() -> assertThat(member.allowed(name, List.of(), "get", "pods", "")).isTrue());

    // As a restore leaves it, while the policy has yet to come.
    fleet.stopOperator();
    kubectl(
        "patch", "rbacpolicy/team", "--type=merge", "-p", "{\"metadata\":{\"finalizers\":null}}");
    kubectl("delete", "rbacpolicy/team");
    fleet.startOperator();
    eventually(() -> assertThat(message()).contains("is kept"));
    awaitCondition("False RBACPolicyNotFound");
    assertThat(binding.get()).isNotNull();

    fleet.stopOperator();
    dropReference();
    fleet.startOperator();
    awaitCondition("");
    assertThat(binding.get()).isNull();
    assertThat(member.client().rbac().clusterRoles().withName(name).get()).isNull();
    assertThat(status().path("conditions"))
        .containsExactly(Json.MAPPER.<JsonNode>valueToTree(theirs));
  }

  @Test
  void whatK0rdentMadeIsTakenOverInPlaceAndNothingElse() {
    fleet.startOperator();
    var both =
        "k0rdent.mirantis.com/managed-by: rbac-operator, k0rdent.mirantis.com/managed: 'true'";
    member.apply(
        (role("NAME", both)
                + binding("k0rdent-NAME", both)
                + binding("k0rdent-NAME-old", "k0rdent.mirantis.com/managed-by: rbac-operator")
                + binding("k0rdent-NAME-other", "k0rdent.mirantis.com/managed: 'true'")
                + role("NAME-theirs", "k0rdent.mirantis.com/managed: 'true'"))
            .replace("NAME", name));
    var mark = member.audit().mark();
    fleet.putKubeconfig("edge-kubeconfig", member.kubeconfig());
    policy(READER);
    reference("team");
    awaitCondition("True Succeeded");

    policy(READER + ", " + READER.replace("NAME", "NAME-theirs").replace("get", "delete"));
    awaitCondition("False RBACPolicyPartiallyApplied");
    assertThat(ours().path("message").asText()).contains(name + "-theirs");

    policy(READER.replace("resources: [pods], ", ""));
    awaitCondition("False Failed");
    assertThat(
            member.audit().writesSince(mark, TestCluster.ADMIN).stream()
                .map(write -> write.verb() + " " + write.name()))
        .containsExactly("delete k0rdent-" + name + "-old");
  }

  @Test
  void anUnreachableClusterKeepsItsGrantUntilItIsRevoked() {
    fleet.startOperator();
    try (var relay = Relay.to(member)) {
      fleet.putKubeconfig("edge-kubeconfig", relay.kubeconfig());
      policy(READER);
      reference("team");
      awaitCondition("True Succeeded");

      relay.refuse();
      dropReference();
      awaitCondition("False Failed");

      relay.heal();
      awaitCondition("");
      assertThat(member.client().rbac().clusterRoleBindings().withName("k0rdent-" + name).get())
          .isNull();
    }
  }

  @Test
  void aPolicyThatIsDeletedWhileTheOperatorAndTheClusterAreAwayIsRevoked() {
    fleet.startOperator();
    try (var relay = Relay.to(member)) {
      grant(relay.kubeconfig());
      assertThatThrownBy(
              () ->
                  kubectl(
                      "patch",
                      "rbacpolicy/team",
                      "--type=merge",
                      "-p",
                      "{\"spec\":{\"bindings\":[]}}"))
          .hasMessageContaining("at least 1 items");
      fleet.stopOperator();
      relay.refuse();
      kubectl("delete", "rbacpolicy/team", "--wait=false");

      fleet.startOperator();
      awaitNoPolicy();
      awaitCondition("False RBACPolicyDeleted");
      fleet.restartOperator();
      assertThat(subjects()).containsExactly(name);
      relay.heal();

      awaitCondition("False RBACPolicyNotFound");
      assertThat(subjects()).isEmpty();
      assertThat(message()).doesNotContain("kept");
    }
  }

  @Test
  void aDroppedReferenceIsRevokedThoughTheSecretWasAway() {
    fleet.startOperator();
    grant(member.kubeconfig());
    kubectl("delete", "secret/edge-kubeconfig");
    dropReference();
    eventually(() -> assertThat(message()).contains("revoke", "edge-kubeconfig"));

    fleet.putKubeconfig("edge-kubeconfig", member.kubeconfig());

    awaitCondition("");
    assertThat(subjects()).isEmpty();
    eventually(
        () ->
            assertThat(kubectl("get", "rbacpolicy/team", "-o", "jsonpath={.metadata.finalizers}"))
                .isBlank());
  }

  @Test
  void aWebhookThatNobodyServesIsNamedAndStopsNoDelivery() {
    policy(READER);
    var hook = "validatingwebhookconfiguration/" + name;
    fleet.hub().apply(unservedWebhook());
    try {
      eventually(
          () ->
              assertThatThrownBy(() -> kubectl("delete", "rbacpolicy/team", "--dry-run=server"))
                  .hasMessageContaining("failed calling webhook"));
      fleet.putKubeconfig("edge-kubeconfig", member.kubeconfig());
      reference("team");
      fleet.startOperator();
      awaitCondition("True Succeeded");
      assertThat(message()).contains("would not revoke", "stopped.k0rdent.mirantis.com");
    } finally {
      kubectl("delete", hook);
    }
    eventually(() -> assertThat(message()).isEqualTo("RBACPolicy team is applied"));

    kubectl("delete", "rbacpolicy/team", "--wait=false");

    eventually(() -> assertThat(subjects()).isEmpty());
  }

  @Test
  void aRegionalClusterSaysWhatItLacksAndIsNeverTakenForItsRegion() {
    policy(READER);
    reference("team");
    patchStatus(Map.of("region", "north"));
    // k0rdent's copy of the region's own kubeconfig, when the two clusters have one name.
    fleet.putKubeconfig("edge-kubeconfig", member.kubeconfig());
    var uid = kubectl("get", "clusterdeployment/edge", "-o", "jsonpath={.metadata.uid}").strip();
    kubectl(
        "patch",
        "secret/edge-kubeconfig",
        "-p",
        "{\"metadata\":{\"ownerReferences\":[{\"apiVersion\":\"k0rdent.mirantis.com/v1beta1\",\"kind\":\"ClusterDeployment\",\"name\":\"edge\",\"uid\":\"%s\"}]}}"
            .formatted(uid));
    fleet.startOperator();
    awaitCondition("False Failed");
    assertThat(message()).contains("region north", "edge-kubeconfig");

    kubectl("delete", "secret/edge-kubeconfig");
    fleet.putKubeconfig("edge-kubeconfig", member.kubeconfig());

    awaitCondition("True Succeeded");
  }

  @Test
  void aLockTakesItsUserOutAndComesBackWithARestore() {
    fleet.startOperator();
    grant(member.kubeconfig());
    fleet.apply("{kind: AccessLock, metadata: {name: out}, spec: {user: %s}}".formatted(name));
    eventually(() -> assertThat(subjects()).isEmpty());
    var backup = fleet.cli("backup").orThrow();

    fleet.delete("AccessLock", "out");
    eventually(() -> assertThat(subjects()).containsExactly(name));

    TestCli.run(
            Map.of(),
            backup,
            "restore",
            "--yes",
            "-f",
            "-",
            "--kubeconfig=" + fleet.hub().kubeconfigFile())
        .orThrow();
    eventually(() -> assertThat(subjects()).isEmpty());
    awaitCondition("True Succeeded");
  }

  @Test
  void theCrdsMayComeLateAndChangeAndATeardownRevokesNothing() throws Exception {
    fleet.close();
    try (var hub = TestClusters.builder("k0rdent").start()) {
      fleet = TestFleet.on(hub, "--controllers=k0rdent");
      name = fleet.name();
      var terminal = TestCli.terminal(Map.of(), "", Writer.nullWriter(), Writer.nullWriter());
      try (var operator = Operator.start(RunOptions.parse(fleet.runFlags()), terminal)) {
        eventually(
            () ->
                assertThat(readyz(operator))
                    .startsWith("503")
                    .contains("rbacpolicies.k0rdent.mirantis.com", "install its CRD"));

        K0rdentCrds.BOOLEAN_GRANT.installOn(hub);
        eventually(() -> assertThat(readyz(operator)).startsWith("200"));
        grant(member.kubeconfig());
        assertThat(status().path("rbacPolicyGranted").asBoolean()).isTrue();
        dropReference();
        awaitCondition("");
        assertThat(status().has("rbacPolicyGranted")).isFalse();

        K0rdentCrds.STRING_GRANT.installOn(hub);
        eventually(
            () ->
                assertThat(kubectl("explain", "clusterdeployment.status"))
                    .contains("rbacPolicyGrant\t"));
        grant(member.kubeconfig());
        assertThat(status().path("rbacPolicyGrant").asText()).isEqualTo("Granted");

        kubectl("delete", "crd/rbacpolicies.k0rdent.mirantis.com");
        awaitKept();

        K0rdentCrds.STRING_GRANT.installOn(hub);
        grant(member.kubeconfig());
        kubectl("delete", "namespace", name, "--wait=false");
        // In place of the controller manager, which this hub lacks.
        kubectl("delete", "rbacpolicy/team");
        awaitKept();
      }
    }
  }

  private static String role(String role, String labels) {
    return "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %s, labels: {%s}}, rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}\n"
        .formatted(role, labels);
  }

  private static String binding(String binding, String labels) {
    return "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %s, labels: {%s}}, roleRef: {kind: ClusterRole, name: NAME}, subjects: [{kind: User, name: NAME}]}\n"
        .formatted(binding, labels);
  }

  private void policy(String bindings) {
    put("RBACPolicy", "team", "bindings: [" + bindings.replace("NAME", name) + "]");
  }

  private void reference(String policy) {
    put("ClusterDeployment", "edge", "template: any, rbacPolicy: " + policy);
  }

  private void dropReference() {
    put("ClusterDeployment", "edge", "template: any");
  }

  private void grant(String kubeconfig) {
    fleet.putKubeconfig("edge-kubeconfig", kubeconfig);
    policy(READER);
    reference("team");
    awaitCondition("True Succeeded");
  }

  private List<String> subjects() {
    var binding = member.client().rbac().clusterRoleBindings().withName("k0rdent-" + name).get();
    return binding == null
        ? List.of()
        : binding.getSubjects().stream().map(each -> each.getName()).toList();
  }

  private String kubectl(String... arguments) {
    return fleet
        .hub()
        .kubectl(Stream.concat(Stream.of("-n", name), Stream.of(arguments)).toArray(String[]::new))
        .orThrow();
  }

  private void awaitKept() {
    awaitCondition("False RBACPolicyNotFound");
    assertThat(message()).contains("is kept");
    assertThat(subjects()).containsExactly(name);
  }

  private void awaitNoPolicy() {
    eventually(() -> assertThat(kubectl("get", "rbacpolicies", "-o", "name")).isBlank());
  }

  private void patchStatus(Map<String, ?> status) {
    fleet
        .connection()
        .send(
            ApiRequest.mergePatch(
                DEPLOYMENTS.object(name, "edge", "status"), Map.of("status", status)));
  }

  private String message() {
    return ours().path("message").asText();
  }

  private static String readyz(Operator operator) throws Exception {
    try (var client = HttpClient.newHttpClient()) {
      var request =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + operator.httpPort() + "/readyz"));
      var answer = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
      return answer.statusCode() + " " + answer.body();
    }
  }

  private void put(String kind, String object, String spec) {
    fleet
        .hub()
        .apply(
            "apiVersion: k0rdent.mirantis.com/v1beta1\nkind: %s\nmetadata: {name: %s, namespace: %s}\nspec: {%s}\n"
                .formatted(kind, object, name, spec));
  }

  private JsonNode status() {
    return fleet.connection().send(ApiRequest.get(DEPLOYMENTS.object(name, "edge"))).path("status");
  }

  private JsonNode ours() {
    return ours(status());
  }

  private static JsonNode ours(JsonNode status) {
    return status
        .path("conditions")
        .valueStream()
        .filter(each -> each.path("type").asText().equals("RBACPolicyReady"))
        .findFirst()
        .orElse(Json.object());
  }

  /** The condition's status and reason. */
  private void awaitCondition(String expected) {
    eventually(
        () -> {
          var status = status();
          var ours = ours(status);
          var seen = ours.path("status").asText() + " " + ours.path("reason").asText();
          assertThat(seen.strip()).as(status.toString()).isEqualTo(expected);
        });
  }

  @Test
  void aCatalogAdoptsTheObjectsSoThatTheReferenceCanGo() {
    fleet.startOperator();
    fleet.putKubeconfig("edge-kubeconfig", member.kubeconfig());
    policy(READER);
    reference("team");
    awaitCondition("True Succeeded");
    fleet.stopOperator();
    var mark = member.audit().mark();
    var catalog =
        "apiVersion: fleetwarden.dev/v1\nkind: RBACCatalog\nmetadata: {name: team}\nspec: {clusterSelector: {}, adopt: true, bindings: [%s]}"
            .formatted(
                READER
                    .replaceFirst("NAME", "k0rdent-NAME, clusterWide: true")
                    .replace("NAME", name));

    TestCli.run(
            Map.of(),
            catalog,
            "apply",
            "--direct",
            "--kubeconfig=" + member.kubeconfigFile(),
            "-n",
            name,
            "-f",
            "-")
        .orThrow();
    dropReference();
    fleet.startOperator();
    awaitCondition("");

    assertThat(member.audit().writesSince(mark, TestCluster.ADMIN))
        .isNotEmpty()
        .noneMatch(write -> write.verb().equals("delete"));
    assertThat(member.allowed(name, List.of(), "get", "pods", "")).isTrue();
  }

  private String unservedWebhook() {
    return """
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: %1$s}
      webhooks:
      - name: stopped.k0rdent.mirantis.com
        failurePolicy: Fail
        sideEffects: None
        admissionReviewVersions: [v1]
        clientConfig: {url: "https://127.0.0.1:%2$d"}
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
        rules:
        - {apiGroups: [k0rdent.mirantis.com], apiVersions: [v1beta1], resources: [rbacpolicies], operations: [CREATE, UPDATE, DELETE]}
      """
        .formatted(name, Ports.take());
  }
}
