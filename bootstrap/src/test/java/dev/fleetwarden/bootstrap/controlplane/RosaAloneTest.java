package dev.fleetwarden.bootstrap.controlplane;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static dev.fleetwarden.bootstrap.controlplane.RosaFleet.PLANE;
import static dev.fleetwarden.bootstrap.controlplane.RosaFleet.POOL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.api.ClusterApi;
import dev.fleetwarden.bootstrap.Backups;
import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.operator.Leadership;
import dev.fleetwarden.bootstrap.operator.Operator;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.domain.controlplane.ControlPlane;
import dev.fleetwarden.domain.controlplane.rosa.VersionGate;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.rosa.api.ROSAControlPlane;
import dev.fleetwarden.rosa.simulator.ClusterHost;
import dev.fleetwarden.rosa.simulator.Fault;
import dev.fleetwarden.rosa.simulator.SimulatedRequest;
import dev.fleetwarden.rosa.simulator.SimulatedResponse;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.Relay;
import dev.fleetwarden.testkit.SharedData;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** On a hub with no Cluster API, under the CRDs that the build generates. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RosaAloneTest {
  private static final String NAME = "prod";

  private static TestCluster hub;
  private static ClusterHost host;
  private RosaFleet rosa;

  @BeforeAll
  static void startHub() {
    var starting = TestClusters.builder("rosa-hub").startAsync();
    host = RosaFleet.behind(TestClusters.member(2));
    hub = starting.join();
  }

  @AfterAll
  static void stopHub() {
    if (hub != null) {
      hub.close();
    }
  }

  @AfterEach
  void stop() {
    if (rosa != null) {
      rosa.close();
    }
  }

  private void start(String... flags) {
    rosa = new RosaFleet(hub, host, flags);
    rosa.start();
  }

  @Test
  void aRestoredControlPlaneFindsItsClusterAndNeverMakesAnother() throws IOException {
    start();
    rosa.create(NAME, "{}");
    rosa.awaitRunning(NAME);
    var backups = new Backups(rosa.fleet);
    var backup = backups.take();
    var password = rosa.get("Secret", NAME + "-admin-password").path("data");
    backups.lose("rosacontrolplanes");
    rosa.delete("AWSClusterStaticIdentity", rosa.fleet.name());
    hub.kubectl("-n", RosaFleet.SYSTEM, "delete", "secret", rosa.fleet.name()).orThrow();
    rosa.calls.clear();

    assertThat(backups.restore(backup).orThrow())
        .contains("ROSAControlPlane/prod could not be tried: only the operator");
    rosa.fleet.startOperator();
    rosa.awaitRunning(NAME);
    rosa.awaitSearches(2);
    assertThat(rosa.get("Secret", NAME + "-admin-password").path("data")).isEqualTo(password);
    assertThat(rosa.get("MemberCluster", NAME).at("/metadata/ownerReferences/0/uid"))
        .isEqualTo(rosa.get(PLANE, NAME).at("/metadata/uid"));

    rosa.create("namesake", "spec: {rosaClusterName: %s}".formatted(NAME));
    rosa.awaitCondition("namesake", "Ready", "Conflict");
    rosa.awaitCondition("namesake", ROSAControlPlane.CREDENTIALS_ACCEPTED, "True");

    // The cluster has been deleted since the backup.
    backups.lose("rosacontrolplanes");
    rosa.ocm.state().vanish(NAME);
    rosa.fleet.startOperator();
    backups.restore(backup).orThrow();
    rosa.awaitCondition(NAME, "Ready", "Vanished");
    rosa.awaitCondition(NAME, ROSAControlPlane.CREDENTIALS_ACCEPTED, "True");
    assertThat(rosa.calls).noneMatch(SimulatedRequest::isWrite);

    // And then its service account has been revoked.
    var revoked = new HashMap<>(rosa.ocm.credentials());
    revoked.put("ocmClientSecret", "revoked");
    rosa.secret(rosa.fleet.name(), "rosa-creds-secret", revoked);
    rosa.awaitCondition(NAME, ROSAControlPlane.CREDENTIALS_ACCEPTED, "False Refused");
    var again = backups.restore(backups.take());
    assertThat(again.out())
        .contains("ROSAControlPlane/prod no longer works: Signing in to OCM failed");
    assertThat(again.exitCode()).isOne();

    // Nobody tries a paused one's credentials, so they may have been mended.
    rosa.annotate(NAME, ClusterApi.PAUSED, "true");
    rosa.awaitCondition(NAME, "Paused", "True");
    assertThat(rosa.condition(NAME, ROSAControlPlane.CREDENTIALS_ACCEPTED)).isEmpty();
  }

  @Test
  void aReadyClusterCausesNoWriteAndNoSignInEvenAfterARestart() {
    start("--ocm-poll-interval=30ms");
    rosa.create(NAME, "{}");
    rosa.awaitRunning(NAME);
    rosa.awaitNodes("prod-workers", 2);
    rosa.awaitSearches(2);
    assertThat(rosa.get("MemberCluster", NAME).at("/metadata/labels/env").asText())
        .isEqualTo("prod");
    assertThat(rosa.fleet.cli("status").out())
        .containsPattern("ROSAControlPlane/prod +Running +4.20.1")
        .containsPattern("ROSAMachinePool/prod-workers +Running +prod +2 +m5.xlarge +4.20.1");

    var mark = hub.audit().mark();
    rosa.calls.clear();
    rosa.awaitSearches(3);
    assertThat(rosa.calls)
        .allMatch(
            call ->
                call.toString()
                    .matches("GET /clusters(/\\w+/(control_plane/log_forwarders|node_pools))?"));
    rosa.fleet.restartOperator();
    rosa.awaitSearches(2);

    assertThat(rosa.calls).noneMatch(SimulatedRequest::isWrite);
    assertThat(rosa.count(".*/oauth/authorize")).isZero();
    assertThat(rosa.hubWritesSince(mark, TestCluster.ADMIN)).isEmpty();
  }

  @Test
  void aFailingSearchKeepsTheFinalizerBacksOffAndIsReportedOnce() {
    start();
    rosa.create(NAME, "{}");
    rosa.awaitRunning(NAME);
    var times = new CopyOnWriteArrayList<Long>();
    rosa.ocm.script(
        "GET /clusters",
        Integer.MAX_VALUE,
        new Fault.Respond(SimulatedResponse.error(404, "Not found")));
    rosa.delete(PLANE, NAME);
    rosa.awaitCondition(NAME, "ROSAControlPlaneReady", "DeletionFailed", "404");

    var mark = hub.audit().mark();
    rosa.ocm.observe((_, _) -> times.add(System.nanoTime()));
    eventually(() -> assertThat(times).hasSizeGreaterThanOrEqualTo(4));
    // A busy machine can only lengthen a wait, and with no back-off this one would be 100 ms.
    assertThat(Duration.ofNanos(times.get(3) - times.get(2))).isGreaterThan(Duration.ofMillis(250));
    assertThat(rosa.hubWritesSince(mark, TestCluster.ADMIN)).isEmpty();
    assertThat(rosa.count("DELETE .*")).isZero();

    rosa.ocm.heal();
    rosa.awaitGone(PLANE, NAME);
    assertThat(rosa.ocm.state().names()).isEmpty();
  }

  @Test
  void aFixedFieldsEditAVanishedClusterAndDeletionProtectionAreReported() {
    start();
    rosa.create(NAME, "{}");
    rosa.create(
        "guarded", "metadata: {annotations: {fleetwarden.dev/deletion-protection: 'true'}}");
    rosa.awaitRunning(NAME);
    rosa.awaitRunning("guarded");

    rosa.patch(PLANE, NAME, "spec: {region: us-east-1}");
    rosa.awaitCondition(NAME, "ROSAControlPlaneValid", "False InvalidConfiguration", "spec.region");
    rosa.ocm.state().vanish(NAME);
    rosa.awaitCondition(NAME, "Stalled", "Vanished");
    assertThat(rosa.get(PLANE, NAME).at("/status/ready").asBoolean()).isFalse();
    assertThat(rosa.condition(NAME, "Available")).startsWith("False NotAvailable");

    rosa.delete(PLANE, "guarded");
    rosa.awaitCondition("guarded", "Ready", "DeletionProtected");
    rosa.awaitSearches(2);
    assertThat(rosa.ocm.state().names()).containsExactly("guarded");
    assertThat(rosa.count("DELETE .*")).isZero();
    rosa.annotate("guarded", ControlPlane.DELETION_PROTECTION, null);
    rosa.awaitGone(PLANE, "guarded");
    assertThat(rosa.ocm.state().names()).isEmpty();
  }

  @Test
  void aPoolTakesItsControlPlaneFromALabelAndItsSizeFromAnAnnotation() {
    start();
    var example = RosaFleet.tree(SharedData.checkout().resolve("examples/rosa/shop-eu-batch.yaml"));
    var pool = example.at("/metadata/name").asText();
    rosa.apply(example.toString());
    rosa.awaitPool(pool, "WaitingForControlPlane");
    rosa.create(
        "shop-eu", "metadata: {annotations: {fleetwarden.dev/deletion-protection: 'true'}}");
    rosa.awaitNodes(pool, 2);
    rosa.awaitNodes("shop-eu-workers", 2);
    assertThat(rosa.count("PATCH .*/node_pools/.*")).as("import changes nothing").isZero();

    rosa.patch(POOL, pool, "metadata: {annotations: {fleetwarden.dev/replicas: '0'}}");
    rosa.awaitNodes(pool, 0);
    rosa.patch(POOL, pool, "metadata: {annotations: {fleetwarden.dev/replicas: '501'}}");
    rosa.awaitPool(pool, "False Failed", "500 nodes");

    rosa.delete(POOL, "shop-eu-workers");
    rosa.awaitPool("shop-eu-workers", "DeletionProtected");
    rosa.patch(
        POOL,
        "shop-eu-workers",
        "metadata: {annotations: {fleetwarden.dev/deletion-protection: 'false'}}");
    rosa.awaitGone(POOL, "shop-eu-workers");
    assertThat(rosa.pools("shop-eu")).containsOnlyKeys("batch");

    rosa.annotate("shop-eu", ControlPlane.DELETION_PROTECTION, null);
    rosa.delete(PLANE, "shop-eu");
    eventually(() -> assertThat(rosa.get(POOL, pool).isMissingNode()).isTrue());
    rosa.awaitGone(PLANE, "shop-eu");
    assertThat(rosa.count("DELETE .*/node_pools/.*")).isOne();
  }

  @Test
  void aRestoredPoolIsNeitherShrunkNorMadeAgain() throws IOException {
    start();
    rosa.create(NAME, "{}");
    rosa.createPool("batch", NAME, "batch", 1);
    rosa.awaitNodes("batch", 1);
    rosa.awaitNodes("prod-workers", 2);
    var backups = new Backups(rosa.fleet);
    var backup = backups.take();
    rosa.scale("prod-workers", 5);
    rosa.awaitNodes("prod-workers", 5);
    rosa.delete(POOL, "batch");
    rosa.awaitGone(POOL, "batch");
    backups.lose("rosacontrolplanes", "rosamachinepools");
    rosa.calls.clear();

    backups.restore(backup).orThrow();
    rosa.fleet.startOperator();
    rosa.awaitPool("batch", "Vanished");
    rosa.awaitPool("prod-workers", "Conflict", "from 5 to 2");
    rosa.scale("prod-workers", 5);
    rosa.awaitNodes("prod-workers", 5);
    assertThat(rosa.calls).noneMatch(SimulatedRequest::isWrite);
    rosa.scale("prod-workers", 3);
    rosa.awaitNodes("prod-workers", 3);
  }

  @Test
  void aDefaultPoolIsImportedBesideANamesakeAndMovesToAUsersObjectWithItsNodes() {
    start();
    rosa.createPool("prod-workers", NAME, "other", 1);
    rosa.create(NAME, "{}");
    rosa.awaitNodes("prod-workers-imported", 2);

    rosa.createPool("mine", NAME, "workers", 2);
    rosa.awaitPool("mine", "Conflict", "prod-workers-imported", ControlPlane.ADOPT);
    rosa.patch(POOL, "mine", "metadata: {annotations: {fleetwarden.dev/adopt: 'true'}}");
    rosa.delete(POOL, "prod-workers-imported");

    rosa.awaitNodes("mine", 2);
    assertThat(rosa.count("(DELETE|PATCH) .*/node_pools/.*")).isZero();
  }

  @Test
  void applyDoesNotTakeAPoolsLastStatusForTheAnswerToANewSize() {
    start();
    rosa.create(NAME, "{}");
    rosa.createPool("batch", NAME, "batch", 1);
    rosa.awaitNodes("batch", 1);
    rosa.fleet.stopOperator();
    Function<Integer, Command.Result> apply =
        size ->
            TestCli.run(
                Map.of(),
                RosaFleet.pool("batch", NAME, "batch", size),
                "apply",
                "--kubeconfig=" + hub.kubeconfigFile(),
                "--namespace=" + rosa.fleet.name(),
                "--filename=-",
                "--timeout=" + (size == 1 ? "1m" : "1s"));

    apply.apply(1).orThrow();
    assertThatThrownBy(() -> apply.apply(2).orThrow()).hasMessageContaining("Pending");
  }

  @Test
  void anAcknowledgementThatStaysInTheSpecOpensNoLaterGate() {
    start();
    rosa.create(NAME, "spec: {version: 4.19.7}");
    rosa.awaitRunning(NAME);
    rosa.patch(PLANE, NAME, "spec: {version: 4.20.1, versionGate: Acknowledge}");
    rosa.inTime(
        () -> assertThat(rosa.get(PLANE, NAME).at("/status/version").asText()).isEqualTo("4.20.1"));

    rosa.patch(PLANE, NAME, "spec: {version: 4.21.0, versionGate: Acknowledge}");
    rosa.awaitCondition(
        NAME,
        "Ready",
        "WaitingForAcknowledge",
        "given for 4.20.1",
        VersionGate.GIVEN_FOR + "=4.21.0");
    assertThat(rosa.count("POST .*/gate_agreements")).isOne();

    rosa.annotate(NAME, VersionGate.GIVEN_FOR, "4.21.0");
    rosa.awaitCondition(NAME, "ROSAControlPlaneUpgrading", "True", "4.21.0");
  }

  @Test
  void aLeaderThatIsCutOffFromTheHubWritesNothingToOcm(@TempDir Path folder) throws IOException {
    try (var toHub = Relay.to(hub)) {
      start(
          "--leader-elect",
          "--leader-elect-lease-duration=6s",
          "--kubeconfig=" + Files.writeString(folder.resolve("relayed"), toHub.kubeconfig()));
      rosa.create(NAME, "{}");
      rosa.awaitRunning(NAME);

      toHub.refuse();
      eventually(
          () -> assertThat(rosa.fleet.operator().get(Leadership.class).mayWrite()).isFalse());
      rosa.ocm
          .state()
          .edit(NAME, json -> json.withObject("/aws/audit_log").put("role_arn", "the-successors"));
      rosa.awaitSearches(3);
      assertThat(rosa.count("PATCH /clusters/\\w+")).isZero();
      toHub.heal();
    }
  }

  @Test
  void anIdentityThatIsNotLentOrCyclesCreatesNothingUntilItIsPutRight() {
    start();
    var role = rosa.fleet.name() + "-role";
    rosa.apply(
        "{kind: AWSClusterRoleIdentity, metadata: {name: %1$s}, spec: {roleARN: r, allowedNamespaces: {}, sourceIdentityRef: {kind: AWSClusterRoleIdentity, name: %1$s}}}"
            .formatted(role));
    rosa.create(
        "cycle", "spec: {identityRef: {kind: AWSClusterRoleIdentity, name: %s}}".formatted(role));
    rosa.awaitCondition("cycle", ROSAControlPlane.CREDENTIALS_ACCEPTED, "False Refused", "cycle");
    rosa.awaitCondition(
        "cycle", "PrincipalCredentialRetrieved", "False CredentialProviderBuildFailed", "cycle");

    rosa.patch(
        "AWSClusterStaticIdentity",
        rosa.fleet.name(),
        "spec: {allowedNamespaces: {list: [], selector: {matchLabels: {aws: allowed}}}}");
    rosa.patch(
        "AWSClusterRoleIdentity",
        role,
        "spec: {sourceIdentityRef: {kind: AWSClusterStaticIdentity, name: %s}}"
            .formatted(rosa.fleet.name()));
    rosa.awaitCondition("cycle", "PrincipalUsageAllowed", "False SourcePrincipalUsageUnauthorized");
    rosa.delete(PLANE, "cycle");
    rosa.awaitGone(PLANE, "cycle");
    rosa.create(NAME, "{}");
    rosa.awaitCondition(NAME, "PrincipalUsageAllowed", "False PrincipalUsageUnauthorized");
    assertThat(rosa.ocm.state().names()).isEmpty();

    hub.kubectl("label", "namespace", rosa.fleet.name(), "aws=allowed").orThrow();
    rosa.awaitRunning(NAME);
    assertThat(
            hub.kubectl(
                    "-n",
                    RosaFleet.SYSTEM,
                    "get",
                    "secret",
                    rosa.fleet.name(),
                    "-o",
                    "jsonpath={.metadata.ownerReferences[*].kind}")
                .orThrow())
        .isEqualTo("AWSClusterStaticIdentity");
  }

  @Test
  void anOutsideIssuerIsSentOnceAndAgainWhenItsSecretRotates() {
    start();
    rosa.create(
        NAME,
        """
        spec:
          enableExternalAuthProviders: true
          externalAuthProviders:
          - name: corp
            issuer: {issuerURL: "https://sso.example.com", audiences: [console], issuerCertificateAuthority: {name: corp}}
            oidcClients: [{clientID: console, clientSecret: {name: corp}, componentName: console, componentNamespace: openshift-console}]
            claimMappings: {username: {claim: email, prefixPolicy: NoPrefix}, groups: {claim: groups}}
            claimValidationRules: [{requiredClaim: {claim: tenant, requiredValue: shop}}]
        """);
    rosa.apply("{kind: ConfigMap, metadata: {name: corp}, data: {ca-bundle.crt: pem}}");
    rosa.awaitCondition(NAME, "ExternalAuthConfigured", "False", "the Secret corp");
    rosa.secret(rosa.fleet.name(), "corp", Map.of("clientSecret", "first-secret"));
    rosa.awaitRunning(NAME);
    rosa.awaitCondition(NAME, "ExternalAuthConfigured", "True");
    rosa.awaitSearches(2);

    assertThat(rosa.count("(POST|PATCH) .*external_auths.*")).isOne();
    assertThat(rosa.get("Secret", "prod-bootstrap-kubeconfig").path("data"))
        .isNotEmpty()
        .isEqualTo(rosa.get("Secret", "prod-kubeconfig").path("data"));
    var plane = rosa.get(PLANE, NAME);
    assertThat(
            plane.at("/metadata/annotations").path(ROSAControlPlane.LAST_APPLIED_PROVIDER).asText())
        .contains("sso.example.com");
    assertThat(plane.toString())
        .contains(ROSAControlPlane.CREDENTIAL_EXPIRY)
        .doesNotContain("first-secret");

    rosa.secret(rosa.fleet.name(), "corp", Map.of("clientSecret", "second-secret"));
    eventually(
        () ->
            assertThat(
                    rosa.ocm.state().items(NAME, "external_auth_config/external_auths").toString())
                .contains("second-secret", "\"ca\":\"pem\"", "tenant"));
  }

  @Test
  void aPausedOrFilteredOutControlPlaneIsLeftAlone() {
    start("--watch-filter=ours");
    rosa.create("theirs", "{}");
    rosa.create(
        "paused",
        "metadata: {labels: {cluster.x-k8s.io/watch-filter: ours}, annotations: {cluster.x-k8s.io/paused: ''}}");
    rosa.awaitCondition("paused", "Paused", "True");
    assertThat(rosa.calls).isEmpty();

    rosa.annotate("paused", ClusterApi.PAUSED, null);
    rosa.awaitRunning("paused");
    assertThat(rosa.ocm.state().names()).containsExactly("paused");
    assertThat(rosa.get(PLANE, "theirs").has("status")).isFalse();
    rosa.delete(PLANE, "theirs");
  }

  @Test
  void everyFieldOfTheSpecReachesOcm() {
    start();
    rosa.create(
        NAME,
        """
      spec:
        domainPrefix: shop
        channel: fast-4.20
        billingAccount: "210987654321"
        provisionShardID: shard-7
        trustPolicyExternalID: outside-1
        additionalTags: {team: zoë}
        fips: Enabled
        etcdEncryptionKMSARN: arn:aws:kms:eu-west-1:123456789012:key/11111111-2222-3333-4444-555555555555
        network: {machineCIDR: 10.0.0.0/16, podCIDR: 10.128.0.0/14, serviceCIDR: 172.30.0.0/16}
        defaultMachinePoolSpec: {instanceType: m5.xlarge, volumeSize: 100, autoscaling: {minReplicas: 2, maxReplicas: 5}}
        autoNode: {mode: Enabled, roleARN: karpenter}
        clusterRegistryConfig:
          additionalTrustedCAs: {registry.example.com: pem}
          allowedRegistriesForImport: [{domainName: quay.example.com, insecure: true}]
          registrySources: {blockedRegistries: [bad.example.com], insecureRegistries: [plain.example.com]}
        s3LogForwarder: {s3ConfigBucketName: logs, s3ConfigBucketPrefix: prod, groupLogIDs: [api]}
        cloudWatchlogForwarder: {cloudWatchLogRoleArn: writer, cloudWatchLogGroupName: planes, applications: [etcd]}
      """);
    rosa.awaitRunning(NAME);

    var cluster = rosa.ocm.state().cluster(NAME);
    """
      /domain_prefix shop
      /channel fast-4.20
      /fips true
      /properties/provision_shard_id shard-7
      /aws/billing_account_id 210987654321
      /aws/sts/external_id outside-1
      /aws/tags/team zoë
      /aws/auto_node/role_arn karpenter
      /network/machine_cidr 10.0.0.0/16
      /network/pod_cidr 10.128.0.0/14
      /network/service_cidr 172.30.0.0/16
      /network/host_prefix 23
      /nodes/compute_machine_type/id m5.xlarge
      /nodes/compute_root_volume/aws/size 100
      /nodes/autoscale_compute/min_replicas 2
      /nodes/autoscale_compute/max_replicas 5
      /registry_config/additional_trusted_ca/registry.example.com pem
      /registry_config/allowed_registries_for_import/0/insecure true
      /registry_config/registry_sources/blocked_registries/0 bad.example.com
      /registry_config/registry_sources/insecure_registries/0 plain.example.com
      """
        .lines()
        .map(line -> line.split(" ", 2))
        .forEach(pair -> assertThat(cluster.at(pair[0]).asText()).as(pair[0]).isEqualTo(pair[1]));
    assertThat(
            cluster
                .at("/aws/sts/operator_iam_roles")
                .valueStream()
                .map(
                    role ->
                        role.path("namespace").asText()
                            + "/"
                            + role.path("name").asText()
                            + " "
                            + role.path("role_arn").asText().replaceFirst(".*/shop-", "")))
        .containsExactlyInAnyOrder(
            "openshift-ingress-operator/cloud-credentials ingress",
            "openshift-image-registry/installer-cloud-credentials image-registry",
            "openshift-cluster-csi-drivers/ebs-cloud-credentials storage",
            "openshift-cloud-network-config-controller/cloud-credentials network",
            "kube-system/kube-controller-manager cloud-controller",
            "kube-system/kms-provider kms",
            "kube-system/control-plane-operator control-plane",
            "kube-system/capa-controller-manager node-pools");
    assertThat(rosa.ocm.state().items(NAME, "control_plane/log_forwarders").toString())
        .contains(
            "\"bucket_name\":\"logs\"",
            "\"bucket_prefix\":\"prod\"",
            "\"id\":\"api\"",
            "\"log_group_name\":\"planes\"",
            "\"log_distribution_role_arn\":\"writer\"",
            "etcd");
  }

  @Test
  void withNoSharedSecretTheOperatorsEnvironmentServes() {
    rosa = new RosaFleet(hub, host);
    rosa.fleet.addFlag("--ocm-shared-namespaces=" + rosa.fleet.name());
    rosa.fleet
        .connection()
        .find(ApiRequest.delete(ApiResource.SECRETS.object(RosaFleet.SYSTEM, "rosa-creds-secret")));
    var environment =
        Map.of(
            "OCM_TOKEN",
            rosa.ocm.offlineToken(),
            "OCM_API_URL",
            rosa.ocm.address().toString(),
            "OCM_TOKEN_URL",
            rosa.ocm.address() + SimulatedRequest.SIGN_IN);
    try (var _ =
        Operator.start(
            RunOptions.parse(rosa.fleet.runFlags()),
            TestCli.terminal(environment, "", Writer.nullWriter(), Writer.nullWriter()))) {
      rosa.lendCredentials();
      rosa.create("lost", "spec: {credentialsSecretRef: {name: missing}}");
      rosa.create(NAME, "spec: {credentialsSecretRef: null}");

      rosa.awaitCondition("lost", "Ready", "The Secret missing does not exist");
      eventually(() -> assertThat(rosa.ocm.state().names()).containsExactly(NAME));
    }
  }

  @Test
  void anInvalidSpecNamesEachField() {
    start();
    rosa.create(
        NAME,
        "spec: {version: latest, fips: Enabled, rosaRoleConfigRef: {name: roles}, network: {podCIDR: wide}}");
    rosa.awaitCondition(
        NAME,
        "ROSAControlPlaneValid",
        "False InvalidConfiguration",
        "spec.version",
        "spec.etcdEncryptionKMSARN",
        "spec.rosaRoleConfigRef",
        "spec.network.podCIDR");
    assertThat(rosa.calls).noneMatch(SimulatedRequest::isWrite);
    assertThatThrownBy(() -> rosa.patch(PLANE, NAME, "spec: {rosaClusterName: other}"))
        .hasMessageContaining("cannot be changed");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void deletingTheCrdDestroysNoCluster() {
    start();
    rosa.create(NAME, "{}");
    rosa.awaitRunning(NAME);

    hub.kubectl("delete", "crd", "rosacontrolplanes.controlplane.cluster.x-k8s.io", "--wait=false")
        .orThrow();

    rosa.awaitGone(PLANE, NAME);
    assertThat(rosa.count("DELETE .*")).isZero();
  }
}
