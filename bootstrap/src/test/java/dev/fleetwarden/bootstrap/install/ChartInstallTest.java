package dev.fleetwarden.bootstrap.install;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.application.cluster.Endpoint;
import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.access.PublicEndpoint;
import dev.fleetwarden.bootstrap.controlplane.RosaFleet;
import dev.fleetwarden.bootstrap.k0rdent.K0rdentCrds;
import dev.fleetwarden.bootstrap.operator.Operator;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.domain.certificate.CertificateOrder;
import dev.fleetwarden.domain.certificate.CertificateSubject;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.request.RequestTerms;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeserver.Ports;
import dev.fleetwarden.pki.certificate.BouncyCastlePki;
import dev.fleetwarden.testkit.AuditLog;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.Programs;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import dev.fleetwarden.web.http.CaBundles;
import dev.fleetwarden.web.request.HttpRemoteRequests;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    K0rdentCrds.STRING_GRANT.installOn(hub);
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
        askForAccess(fleet, site);
        requestAProject(fleet, site);

        hub.apply(foreignCrd("cluster.x-k8s.io", "clusters", "Cluster", "v1beta2"));
        discoverACluster(fleet);
        serveAK0rdentPolicy(fleet);
        approveAnAgent();
        eventually(() -> assertThat(operator.isReady()).isTrue());
      }
      assertThat(grantedWrites(accountOf("more-fleetwarden")))
          .contains(
              "rosacontrolplanes",
              "memberclusters",
              "usergroups",
              "accesspolicies",
              "accessrequests",
              "projects",
              "secrets",
              "clusterdeployments",
              "certificatesigningrequests");
    }
  }

  @Test
  void twoShardsRunSideBySideAndEachKeepsToItsOwnFleet() throws IOException {
    try (var eu = TestFleet.on(hub);
        var us = TestFleet.on(hub)) {
      helmInstall(
          "split-fleetwarden",
          "shards: [{name: eu, namespaces: [%s]}, {name: us, namespaces: [%s]}]"
              .formatted(eu.name(), us.name()));
      try (var _ = run(flagsOf("split-fleetwarden-us", us))) {
        try (var _ = run(flagsOf("split-fleetwarden-eu", eu))) {
          for (var fleet : List.of(eu, us)) {
            fleet.enrol("one", member);
            grantView(fleet, fleet.name());
            fleet.awaitReason("RBACCatalog", "main", "Synced");
          }
        }
        grantView(eu, "newcomer");
        grantView(us, "newcomer");
        us.awaitReason("RBACCatalog", "main", "Synced");
        assertThat(eu.get("RBACCatalog", "main").at("/status/observedGeneration").asInt()).isOne();
        assertThat(
                member
                    .client()
                    .rbac()
                    .clusterRoleBindings()
                    .withName(eu.name())
                    .get()
                    .getSubjects())
            .extracting(Subject::getName)
            .containsExactly(eu.name());
      }
      for (var shard : List.of("eu", "us")) {
        assertThat(grantedWrites(accountOf("split-fleetwarden-" + shard)))
            .contains("leases", "rbaccatalogs");
      }
      assertThat(
              hub.allowed(
                  accountOf("split-fleetwarden-eu"), List.of(), "get", "secrets", us.name()))
          .isFalse();
    }
  }

  @Test
  void aDeletedFleetDoesNotKeepTheOthersFromStarting() throws IOException {
    try (var kept = TestFleet.on(hub);
        var lost = TestFleet.on(hub)) {
      var release = "pair-fleetwarden";
      helmInstall(release, "namespaces: [%s, %s]".formatted(kept.name(), lost.name()));
      // This hub has no controller manager to empty the namespace.
      hub.kubectl("delete", "rolebindings", "--all", "-n", lost.name()).orThrow();
      hub.kubectl("delete", "namespace", lost.name(), "--wait=false").orThrow();
      eventually(
          () ->
              assertThat(hub.allowed(accountOf(release), List.of(), "list", "secrets", lost.name()))
                  .isFalse());

      try (var operator = run(flagsOf(release, kept))) {
        kept.enrol("one", member);
        grantView(kept, "ann");
        kept.awaitReason("RBACCatalog", "main", "Synced");
        eventually(() -> assertThat(operator.isReady()).isTrue());
      }
    }
  }

  @Test
  void anUpgradeThatLosesTheFleetsDoesNotGrantTheWholeHubUnlessItSaysSo() {
    var release = "confined-fleetwarden";
    helmInstall(release, "namespaces: [kube-public]");

    assertThat(helm("upgrade", release, "replicas: 1").err()).contains("set allNamespaces: true");
    assertThat(hub.allowed(accountOf(release), List.of(), "get", "secrets", "default")).isFalse();

    helm("upgrade", release, "allNamespaces: true").orThrow();
    eventually(
        () ->
            assertThat(hub.allowed(accountOf(release), List.of(), "get", "secrets", "default"))
                .isTrue());
    helm("upgrade", release, "replicas: 1").orThrow();
  }

  private static void grantView(TestFleet fleet, String user) {
    fleet.apply(
        "{kind: RBACCatalog, metadata: {name: main}, spec: {clusterSelector: {}, bindings: [{name: %s, clusterRole: view, clusterWide: true, subjects: [{kind: User, name: %s}]}]}}"
            .formatted(fleet.name(), user));
  }

  private static void discoverACluster(TestFleet fleet) {
    hub.awaitCrds();
    hub.apply(
        "{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: found, namespace: %s}}"
            .formatted(fleet.name()));
    hub.kubectl(
            "patch",
            "clusters.cluster.x-k8s.io",
            "found",
            "-n",
            fleet.name(),
            "--subresource=status",
            "--type=merge",
            "--patch={\"status\": {\"initialization\": {\"controlPlaneInitialized\": true}}}")
        .orThrow();
    fleet.awaitReason("MemberCluster", "found", "SecretNotFound");
    hub.kubectl("label", "clusters.cluster.x-k8s.io", "found", "-n", fleet.name(), "env=prod")
        .orThrow();
    eventually(
        () ->
            assertThat(fleet.get("MemberCluster", "found").at("/metadata/labels/env").asText())
                .isEqualTo("prod"));
    hub.kubectl("delete", "clusters.cluster.x-k8s.io", "found", "-n", fleet.name()).orThrow();
    fleet.awaitGone("MemberCluster", "found");
  }

  private static void serveAK0rdentPolicy(TestFleet fleet) {
    fleet.putKubeconfig("edge-kubeconfig", member.kubeconfig());
    hub.apply(
        """
        {apiVersion: k0rdent.mirantis.com/v1beta1, kind: RBACPolicy, metadata: {name: team, namespace: %1$s}, spec: {bindings: [{name: %1$s, clusterRole: view, subjects: [{kind: User, name: %1$s}]}]}}
        ---
        {apiVersion: k0rdent.mirantis.com/v1beta1, kind: ClusterDeployment, metadata: {name: edge, namespace: %1$s}, spec: {template: any, rbacPolicy: team}}
        """
            .formatted(fleet.name()));
    hub.kubectl(
            "wait", "--for=condition=RBACPolicyReady", "clusterdeployment/edge", "-n", fleet.name())
        .orThrow();
    hub.kubectl("delete", "rbacpolicy/team", "-n", fleet.name()).orThrow();
    var binding = member.client().rbac().clusterRoleBindings().withName("k0rdent-" + fleet.name());
    eventually(() -> assertThat(binding.get()).isNull());
  }

  private static void approveAnAgent() {
    // An administrator may ask for any agent's certificate.
    var agent =
        new CertificateSubject("system:karmada:agent:edge", List.of("system:karmada:agents"));
    var order =
        new CertificateOrder(
            agent, Optional.empty(), CertificateOrder.CLIENT_SIGNER, Optional.empty());
    var request = new BouncyCastlePki().request(order).request();
    hub.apply(
        """
        apiVersion: certificates.k8s.io/v1
        kind: CertificateSigningRequest
        metadata: {name: agent}
        spec: {request: %s, signerName: kubernetes.io/kube-apiserver-client, usages: [digital signature, client auth]}
        """
            .formatted(Base64.getEncoder().encodeToString(request.getBytes(UTF_8))));
    hub.kubectl("wait", "--for=condition=Approved", "csr/agent").orThrow();
  }

  private List<String> install(String release, TestFleet fleet, String values) throws IOException {
    helmInstall(release, "namespaces: [%s]\n%s".formatted(fleet.name(), values));
    return flagsOf(release, fleet);
  }

  private static void helmInstall(String release, String values) {
    helm("install", release, values).orThrow();
  }

  private static Command.Result helm(String verb, String release, String values) {
    return Helm.run(
        values,
        verb,
        release,
        Helm.CHART.toString(),
        "--kubeconfig=" + hub.kubeconfigFile(),
        "-n",
        SYSTEM,
        "--create-namespace",
        "-f",
        "-");
  }

  /** A Deployment's flags, with its ServiceAccount's token and an address on loopback. */
  private List<String> flagsOf(String release, TestFleet fleet) throws IOException {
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
        "--kubeconfig="
            + Files.writeString(folder.resolve(release + ".kubeconfig"), config.toString()));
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

  private static void askForAccess(TestFleet fleet, LoopbackSite site) {
    fleet.enrol("asked", TestClusters.member(1));
    fleet.apply(
        """
        kind: AccessPolicy
        metadata: {name: oncall}
        spec:
          clusterSelector: {}
          requesters: [{kind: Group, name: team}]
          approvers: [{kind: User, name: bob}]
          clusterRoles: [view]
          clusterWide: true
          maxDuration: 1h
        """);
    fleet.awaitReason("MemberCluster", "asked", "Connected");
    fleet.awaitReason("AccessPolicy", "oncall", "Active");
    var endpoint =
        new Endpoint(site.url().origin(), Optional.of(CaBundles.pem(site.authority(), "ca")));
    var terms =
        new RequestTerms(
            new MemberName("asked"), "view", Optional.empty(), Duration.ofHours(1), "why");
    try (var ann =
        new HttpRemoteRequests(site.url(), endpoint, new PublicEndpoint(site).token("ann"))) {
      var name = ann.ask(new FleetName(fleet.name()), terms, Optional.empty()).id().name();
      fleet.awaitReason("AccessRequest", name, "Pending");
    }
    fleet.delete("MemberCluster", "asked");
    fleet.awaitGone("MemberCluster", "asked");
  }

  private static void requestAProject(TestFleet fleet, LoopbackSite site) {
    var name = TestCluster.uniqueName("requested");
    PublicEndpoint.open(fleet, "open", member);
    fleet.apply(
        """
      kind: ProjectTemplate
      metadata: {name: keyed}
      spec: {parameters: [{name: KEY, generate: expression, from: "[a-z]{9}"}]}
      ---
      kind: ProjectPolicy
      metadata: {name: tenants}
      spec:
        clusterSelector: {matchLabels: {%s: open}}
        namespaceSelector: {matchLabels: {ids: none}}
        selfService: {requesters: [{kind: User, name: ann}], template: keyed}
      """
            .formatted(Member.NAME_LABEL));
    fleet.awaitReason("ProjectPolicy", "tenants", "Synced");
    fleet.awaitReason("ProjectTemplate", "keyed", "Valid");
    var endpoint = new PublicEndpoint(site);
    try (var ann = endpoint.connect(endpoint.token("ann"), MemberId.of(fleet.name(), "open"))) {
      var group = "project.openshift.io";
      ann.send(
          ApiRequest.post(
              List.of("apis", group, "v1", "projectrequests"),
              Json.manifest(group + "/v1", "ProjectRequest", name)));
      ann.send(ApiRequest.delete(List.of("apis", group, "v1", "projects", name)));
    }
    fleet.awaitGone("Project", name);
    fleet.delete("MemberCluster", "open");
    fleet.awaitGone("MemberCluster", "open");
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

  private static String foreignCrd(String group, String plural, String kind, String version) {
    return """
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
      """
        .formatted(group, plural, kind, version);
  }
}
