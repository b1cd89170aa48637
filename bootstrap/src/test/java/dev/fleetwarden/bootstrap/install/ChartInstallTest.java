package dev.fleetwarden.bootstrap.install;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.bootstrap.LoopbackSite;
import dev.fleetwarden.bootstrap.Operator;
import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.access.Entrance;
import dev.fleetwarden.bootstrap.controlplane.RosaFleet;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.local.controlplane.Ports;
import dev.fleetwarden.testkit.AuditLog;
import dev.fleetwarden.testkit.Programs;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Installs the chart with Helm on a new hub, and runs the operator as its pod would. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ChartInstallTest {
  private static final String SYSTEM = "fleetwarden-system";
  private static final String FOREIGN_CRD =
      """
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: %2$s.%1$s}
      spec:
        group: %1$s
        names: {plural: %2$s, kind: %3$s}
        scope: Namespaced
        versions:
        - name: %4$s
          served: true
          storage: true
          subresources: {status: {}}
          schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
      """;

  private static TestCluster hub;
  private static TestCluster member;

  @TempDir Path folder;

  @BeforeAll
  static void start() {
    Programs.require("helm");
    var starting = TestClusters.builder("installed").startAsync();
    member = TestClusters.member(1);
    hub = starting.join();
  }

  @AfterAll
  static void stop() {
    if (hub != null) {
      hub.close();
    }
  }

  @Test
  @org.junit.jupiter.api.Order(1) // while the hub has no CRDs
  void theDefaultControllersWorkUnderTheChartsRolesAndUninstallingTouchesNoMember()
      throws IOException {
    var name = member.newNamespace("installed");
    var account = accountOf("fleetwarden");
    try (var fleet = TestFleet.on(hub)) {
      try (var _ = run(install("fleetwarden", fleet, ""))) {
        useEachController(fleet, member, name);
      }
      assertThat(grantedWrites(account))
          .contains(
              "customresourcedefinitions",
              "leases",
              "events",
              "secrets",
              "configmaps",
              "controllerrevisions");
      assertThat(hub.allowed(account, List.of(), "get", "secrets", "default")).isFalse();
      assertThat(hub.allowed(account, List.of(), "get", "secrets", SYSTEM)).isFalse();
      assertThat(
              hub.allowed(
                  account,
                  List.of(),
                  "create",
                  "rolebindings.rbac.authorization.k8s.io",
                  fleet.name()))
          .isFalse();
      assertThat(
              hub.allowed(
                  account,
                  List.of(),
                  "create",
                  "customresourcedefinitions.apiextensions.k8s.io",
                  null))
          .isFalse();

      Helm.run("", "uninstall", "fleetwarden", "--kubeconfig=" + hub.kubeconfigFile(), "-n", SYSTEM)
          .orThrow();
      assertThat(fleet.get("RBACCatalog", "kept").path("metadata").has("deletionTimestamp"))
          .isFalse();
      assertThat(fleet.get("RBACCatalog", "kept").has("spec")).isTrue();
      assertThat(member.allowed(name, List.of(), "get", "pods", name)).isTrue();

      // The way without Helm is accepted too.
      hub.apply(TestCli.run("manifests", "--namespaces", fleet.name()).orThrow());
      hub.apply(TestCli.run("manifests", "--crds").orThrow());
    }
  }

  @Test
  void soDoSignInAndTheControllersThatAreOffByDefault() throws IOException {
    var site = LoopbackSite.create(folder, Ports.take(), List.of("ann"));
    hub.apply(
        FOREIGN_CRD.formatted(
                "k0rdent.mirantis.com", "clusterdeployments", "ClusterDeployment", "v1beta1")
            + FOREIGN_CRD.formatted(
                "k0rdent.mirantis.com", "rbacpolicies", "RBACPolicy", "v1beta1"));
    try (var rosa = new RosaFleet(hub, RosaFleet.behind(TestClusters.member(2)))) {
      var fleet = rosa.fleet;
      var values =
          """
          controllers: {rosa: true, k0rdent: true, capi-discovery: true, agent-csr-approver: true}
          signIn: {publicUrl: "%s", tlsSecret: tls, htpasswdSecret: users}
          """
              .formatted(site.url());
      var flags = install("more-fleetwarden", fleet, values);
      flags.addAll(site.flags());
      flags.addAll(
          List.of("--ocm-poll-interval=100ms", "--sts-endpoint=" + rosa.ocm.stsEndpoint()));
      try (var operator = run(flags)) {
        rosa.lendCredentials().create("hosted", "{}");
        rosa.awaitRunning("hosted");
        fleet.awaitReason("MemberCluster", "hosted", "Connected");
        rosa.delete(RosaFleet.PLANE, "hosted");
        rosa.awaitGone(RosaFleet.PLANE, "hosted");

        fleet.apply("{kind: UserGroup, metadata: {name: team}, spec: {users: [ann]}}");
        fleet.awaitReason("UserGroup", "team", "Active");
        assertThat(new Entrance(site).token("ann").value()).isNotBlank();

        hub.apply(FOREIGN_CRD.formatted("cluster.x-k8s.io", "clusters", "Cluster", "v1beta2"));
        eventually(
            () ->
                assertThat(hub.audit().all())
                    .filteredOn(
                        request ->
                            request.user().equals(accountOf("more-fleetwarden"))
                                && request.verb().equals("watch"))
                    .extracting(AuditLog.Request::resource)
                    .contains(
                        "clusters",
                        "clusterdeployments",
                        "rbacpolicies",
                        "certificatesigningrequests"));
        eventually(() -> assertThat(operator.isReady()).isTrue());
      }
      assertThat(grantedWrites(accountOf("more-fleetwarden")))
          .contains("rosacontrolplanes", "memberclusters", "usergroups", "secrets");
    }
  }

  /** Returns the pod's flags, with its ServiceAccount's token and an address on loopback. */
  private List<String> install(String release, TestFleet fleet, String values) throws IOException {
    Helm.run(
            "namespaces: [%s]\n%s".formatted(fleet.name(), values),
            "install",
            release,
            Helm.CHART.toString(),
            "--kubeconfig=" + hub.kubeconfigFile(),
            "-n",
            SYSTEM,
            "--create-namespace",
            "-f",
            "-")
        .orThrow();
    eventually(
        () ->
            assertThat(hub.allowed(accountOf(release), List.of(), "list", "secrets", fleet.name()))
                .isTrue());
    var config = (ObjectNode) Helm.documents(hub.kubeconfig()).getFirst();
    config
        .withObject("/users/0")
        .putObject("user")
        .put("token", hub.kubectl("create", "token", release, "-n", SYSTEM).orThrow().strip());
    var deployment =
        Helm.documents(
                hub.kubectl("get", "deployment", release, "-n", SYSTEM, "-o", "yaml").orThrow())
            .getFirst();
    var flags = new ArrayList<>(Helm.runFlags(deployment));
    flags.add(
        "--kubeconfig=" + Files.writeString(folder.resolve("pod.kubeconfig"), config.toString()));
    flags.add("--http-address=127.0.0.1:0");
    return flags;
  }

  private static Operator run(List<String> flags) {
    return Operator.start(
        RunOptions.parse(flags),
        TestCli.terminal(Map.of(), "", Writer.nullWriter(), Writer.nullWriter()));
  }

  /** The resources that it wrote. Fails if it was refused anything at all. */
  private static List<String> grantedWrites(String account) {
    var requests =
        hub.audit().all().stream().filter(request -> request.user().equals(account)).toList();
    assertThat(requests).filteredOn(request -> request.code() == 403).isEmpty();
    return requests.stream()
        .filter(AuditLog.Request::isWrite)
        .map(AuditLog.Request::resource)
        .toList();
  }

  private static String accountOf(String release) {
    return "system:serviceaccount:" + SYSTEM + ":" + release;
  }

  private static void useEachController(TestFleet fleet, TestCluster member, String name) {
    fleet.enrol("one", member);
    fleet.apply(
        """
        kind: RBACCatalog
        metadata: {name: kept}
        spec:
          clusterSelector: {}
          bindings: [{name: NAME, clusterRole: view, subjects: [{kind: User, name: NAME}], namespaces: [NAME]}]
        ---
        kind: RBACCatalog
        metadata: {name: brief}
        spec: {clusterSelector: {}}
        ---
        kind: ProjectPolicy
        metadata: {name: ids}
        spec:
          clusterSelector: {}
          namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NAME}}
          securityAllocation: {uidRange: 5000000-5999999/100}
        ---
        kind: CertificateLease
        metadata: {name: ci}
        spec: {secretRef: {name: ci}, issuerRef: {name: one}, subject: {commonName: NAME}, duration: 1h}
        ---
        kind: AdmissionPolicySet
        metadata: {name: rails}
        spec:
          clusterSelector: {}
          rollout: {waves: [{clusterSelector: {}}]}
          manifests:
          - apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicy
            metadata: {name: NAME}
            spec:
              matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
              validations: [{expression: "true"}]
        """
            .replace("NAME", name));
    fleet.awaitReason("MemberCluster", "one", "Connected");
    fleet.awaitReason("RBACCatalog", "kept", "Synced");
    fleet.awaitReason("RBACCatalog", "brief", "Synced");
    fleet.awaitReason("ProjectPolicy", "ids", "Synced");
    fleet.awaitReason("AdmissionPolicySet", "rails", "Synced");
    var serial = fleet.awaitReason("CertificateLease", "ci", "Valid").path("serialNumber");

    fleet.patch("CertificateLease", "ci", "metadata: {annotations: {fleetwarden.dev/rotate: now}}");
    fleet.patch("AdmissionPolicySet", "rails", "spec: {enforcement: Warn}");
    fleet.delete("RBACCatalog", "brief");
    eventually(
        () ->
            assertThat(fleet.awaitReason("CertificateLease", "ci", "Valid").path("serialNumber"))
                .isNotEqualTo(serial));
    fleet.awaitReason("AdmissionPolicySet", "rails", "Synced");
    fleet.delete("AdmissionPolicySet", "rails");
    fleet.awaitGone("AdmissionPolicySet", "rails");
    fleet.awaitGone("RBACCatalog", "brief");
  }
}
