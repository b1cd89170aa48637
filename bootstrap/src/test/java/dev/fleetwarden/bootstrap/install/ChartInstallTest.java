package dev.fleetwarden.bootstrap.install;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.bootstrap.Operator;
import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.testkit.AuditLog;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Installs the chart with Helm on a new hub, and runs the operator as its pod would. */
class ChartInstallTest {
  private static final String SYSTEM = "fleetwarden-system";
  private static final String ACCOUNT = "system:serviceaccount:" + SYSTEM + ":fleetwarden";

  @Test
  void theOperatorWorksUnderTheChartsOwnRolesAndUninstallingTouchesNoMember(@TempDir Path folder)
      throws IOException {
    var starting = TestClusters.builder("installed").startAsync();
    var member = TestClusters.member(1);
    var name = TestCluster.uniqueName("installed");
    member.kubectl("create", "namespace", name).orThrow();
    try (var hub = starting.join()) {
      var admin = "--kubeconfig=" + hub.kubeconfigFile();
      var asPod = folder.resolve("pod.kubeconfig");
      var flags = new ArrayList<>(List.of("--kubeconfig=" + asPod, "--http-address=127.0.0.1:0"));
      try (var fleet = TestFleet.on(hub)) {
        Helm.run(
                "namespaces: [%s]\ncontrollers: {agent-csr-approver: true}".formatted(fleet.name()),
                "install",
                "fleetwarden",
                Helm.CHART.toString(),
                admin,
                "-n",
                SYSTEM,
                "--create-namespace",
                "-f",
                "-")
            .orThrow();
        flags.addAll(
            0,
            Helm.runFlags(
                Helm.documents(
                        hub.kubectl("get", "deployment", "fleetwarden", "-n", SYSTEM, "-o", "yaml")
                            .orThrow())
                    .getFirst()));
        Files.writeString(asPod, kubeconfigOfAccount(hub));
        eventually(
            () ->
                assertThat(hub.allowed(ACCOUNT, List.of(), "list", "secrets", fleet.name()))
                    .isTrue());

        var quiet = TestCli.terminal(Map.of(), "", Writer.nullWriter(), Writer.nullWriter());
        try (var _ = Operator.start(RunOptions.parse(flags), quiet)) {
          useEachController(fleet, member, name);
        }
        var requests =
            hub.audit().all().stream().filter(request -> request.user().equals(ACCOUNT)).toList();
        assertThat(requests).filteredOn(request -> request.code() == 403).isEmpty();
        assertThat(requests)
            .filteredOn(AuditLog.Request::isWrite)
            .extracting(AuditLog.Request::resource)
            .contains(
                "customresourcedefinitions",
                "leases",
                "events",
                "secrets",
                "configmaps",
                "controllerrevisions");

        assertThat(hub.allowed(ACCOUNT, List.of(), "get", "secrets", "default")).isFalse();
        assertThat(hub.allowed(ACCOUNT, List.of(), "get", "secrets", SYSTEM)).isFalse();
        assertThat(
                hub.allowed(
                    ACCOUNT,
                    List.of(),
                    "create",
                    "rolebindings.rbac.authorization.k8s.io",
                    fleet.name()))
            .isFalse();
        assertThat(
                hub.allowed(
                    ACCOUNT,
                    List.of(),
                    "create",
                    "customresourcedefinitions.apiextensions.k8s.io",
                    null))
            .isFalse();

        Helm.run("", "uninstall", "fleetwarden", admin, "-n", SYSTEM).orThrow();
        assertThat(fleet.get("RBACCatalog", "kept").path("metadata").has("deletionTimestamp"))
            .isFalse();
        assertThat(fleet.get("RBACCatalog", "kept").has("spec")).isTrue();
        assertThat(member.allowed(name, List.of(), "get", "pods", name)).isTrue();

        // The way without Helm is accepted too, and takes over the same objects.
        hub.apply(TestCli.run("manifests", "--namespaces", fleet.name()).orThrow());
        hub.kubectlWithInput(
                TestCli.run("manifests", "--crds").orThrow(),
                "apply",
                "--server-side",
                "--force-conflicts",
                "-f",
                "-")
            .orThrow();
      }
    }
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

  private static String kubeconfigOfAccount(TestCluster hub) {
    var config = (ObjectNode) Helm.documents(hub.kubeconfig()).getFirst();
    var token = hub.kubectl("create", "token", "fleetwarden", "-n", SYSTEM).orThrow().strip();
    config.withObject("/users/0").putObject("user").put("token", token);
    return config.toString();
  }
}
