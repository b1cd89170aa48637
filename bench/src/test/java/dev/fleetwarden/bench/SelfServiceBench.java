package dev.fleetwarden.bench;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.access.PublicEndpoint;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.project.Block;
import dev.fleetwarden.domain.project.Pool;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeserver.Ports;
import dev.fleetwarden.testkit.Concurrently;
import dev.fleetwarden.testkit.Relay;
import dev.fleetwarden.testkit.TestClusters;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * From {@code oc new-project}'s first request to a first admitted pod, on a real member 20 ms away.
 * The floor makes the same objects there in the same order, and knows the namespace's IDs already.
 */
final class SelfServiceBench implements Benchmark {
  private static final int PROJECTS_EACH = 3;
  private static final int WARM_UPS = 39;
  private static final int ROUNDS = 21;
  private static final String BARE_USER = "bare";
  private static final List<String> REQUESTS =
      List.of("apis", "project.openshift.io", "v1", "projectrequests");
  private static final ApiResource PODS = new ApiResource("", "v1", "pods", true);

  private static final YAMLMapper YAML = new YAMLMapper();

  /** By their resources. */
  private static final Map<ApiResource, String> OBJECTS =
      Map.of(
          new ApiResource("", "v1", "limitranges", true),
          "{apiVersion: v1, kind: LimitRange, metadata: {name: defaults}, spec: {limits: [{type: Container, default: {memory: 256Mi}}]}}",
          new ApiResource("networking.k8s.io", "v1", "networkpolicies", true),
          "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: own}, spec: {podSelector: {}, ingress: [{from: [{podSelector: {}}]}]}}",
          new ApiResource("", "v1", "configmaps", true),
          "{apiVersion: v1, kind: ConfigMap, metadata: {name: about}, data: {text: hello}}");

  @Override
  public void run(Results results) throws IOException {
    var folder = Files.createTempDirectory("fleetwarden-bench");
    var users =
        IntStream.range(0, (WARM_UPS + ROUNDS) / PROJECTS_EACH).mapToObj(i -> "user" + i).toList();
    var site = LoopbackSite.create(folder, Ports.take(), users);
    try (var member =
            TestClusters.builder("tenants").controllerManager().mutatingAdmission().start();
        var relay = Relay.to(member).delay(Floor.ROUND_TRIP);
        var bare = Floor.connect(relay.kubeconfig());
        var bareUser = Floor.connect(relay.reroute(member.kubeconfig(BARE_USER)));
        var fleet = TestFleet.on(TestClusters.hub());
        var _ = Launched.operator(fleet, site.flags().toArray(String[]::new)).started()) {
      offer(fleet, relay);
      var endpoint = new PublicEndpoint(site);
      var ours = new Samples();
      var floor = new Samples();
      int round = 0;
      for (var user : users) {
        try (var gateway =
            endpoint.connect(endpoint.token(user), MemberId.of(fleet.name(), "one"))) {
          // Connected already, as the floor's clients are.
          gateway.send(ApiRequest.get(List.of("version")));
          for (int left = PROJECTS_EACH; left > 0; left--) {
            var name = "p" + round;
            var requested = Samples.time(() -> request(gateway, name));
            fleet.awaitReason("Project", name, "Synced");
            var made =
                Samples.time(
                    () -> {
                      makeByHand(bare, "bare-" + name);
                      admitPod(bareUser, "bare-" + name);
                    });
            if (round++ >= WARM_UPS) {
              ours.add(requested);
              floor.add(made);
            }
          }
        }
      }
      results.atMost(
          "From a request for a project to its first pod at 20 ms: time against a bare client's making the same objects",
          ours.median(),
          floor.median(),
          2);
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static void offer(TestFleet fleet, Relay member) {
    fleet.enrol("one", member.kubeconfig());
    fleet.patch("MemberCluster", "one", "spec: {gateway: true}");
    fleet.apply(
        """
        kind: ProjectTemplate
        metadata: {name: standard}
        spec: {labels: {tenant: "${PROJECT_NAME}"}, objects: [%s]}
        ---
        kind: ProjectPolicy
        metadata: {name: tenants}
        spec:
          clusterSelector: {}
          namespaceSelector: {matchExpressions: [{key: tenant, operator: Exists}]}
          selfService: {requesters: [{kind: Group, name: "system:authenticated"}], maxProjects: %d, template: standard}
        ---
        kind: AdmissionPolicySet
        metadata: {name: rails}
        spec: {clusterSelector: {}, bundles: [{name: origin, plugins: {SecurityContextConstraint: {}}}]}
        """
            .formatted(String.join(", ", OBJECTS.values()), PROJECTS_EACH));
    fleet.awaitReason("MemberCluster", "one", "Connected");
    fleet.awaitReason("ProjectPolicy", "tenants", "Synced");
    fleet.awaitReason("AdmissionPolicySet", "rails", "Synced");
  }

  private static void request(KubeConnection gateway, String name) {
    gateway.send(ApiRequest.get(REQUESTS));
    gateway.send(
        ApiRequest.post(
            REQUESTS, Json.manifest("project.openshift.io/v1", "ProjectRequest", name)));
    admitPod(gateway, name);
  }

  private static void makeByHand(KubeConnection member, String name) {
    var block = Pool.DEFAULT.block(50_000);
    var namespace = Json.manifest("v1", "Namespace", name);
    namespace
        .withObject("/metadata/annotations")
        .put(Block.UID_RANGE, block.uids().toString())
        .put(Block.SUPPLEMENTAL_GROUPS, block.uids().toString())
        .put(Block.MCS, block.mcsLabel());
    member.send(ApiRequest.post(ApiResource.NAMESPACES.collection(null), namespace));
    Concurrently.forEach(
        OBJECTS.size(),
        List.copyOf(OBJECTS.entrySet()),
        object ->
            member.send(
                ApiRequest.post(object.getKey().collection(name), tree(object.getValue()))));
    var bindings = new ApiResource(RbacKinds.GROUP, "v1", "rolebindings", true);
    member.send(
        ApiRequest.post(
            bindings.collection(name),
            tree(
                "{metadata: {name: admin}, roleRef: {kind: ClusterRole, name: admin}, subjects: [{kind: User, name: %s}]}"
                    .formatted(BARE_USER))));
  }

  /** The member makes the namespace's ServiceAccount, and admits no pod before that. */
  private static void admitPod(KubeConnection member, String namespace) {
    var pod =
        ApiRequest.post(
            PODS.collection(namespace),
            tree("{metadata: {name: first}, spec: {containers: [{name: web, image: web}]}}"));
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(1))
        .atMost(TestFleet.TIMEOUT)
        .ignoreException(KubernetesClientException.class)
        .until(() -> member.send(pod).has("metadata"));
  }

  private static JsonNode tree(String yaml) {
    try {
      return YAML.readTree(yaml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
