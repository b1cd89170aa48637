package dev.fleetwarden.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.bootstrap.admission.Kubescape;
import dev.fleetwarden.domain.admission.AdmissionKind;
import dev.fleetwarden.domain.admission.Family;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeclient.watch.ListQuery;
import dev.fleetwarden.kubeclient.watch.Lister;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.Concurrently;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * {@code plan --impact} as a whole process on real members, against a bare client that lists the
 * same kinds and sends each distinct object to a server that has the policies already.
 */
final class ImpactBench implements Benchmark {
  private static final int WORKLOADS = Integer.getInteger("fleetwarden.workloads", 10_000);
  private static final int MEMBERS = Math.max(2, Math.min(10, WORKLOADS / 200));
  private static final int NAMESPACES = 10;
  private static final int IN_FLIGHT = 4 * Runtime.getRuntime().availableProcessors();

  /** Ten of Kubescape's checks of pod security, which take no parameter. */
  private static final List<String> CONTROLS =
      List.of(
          "C-0013", "C-0016", "C-0017", "C-0038", "C-0041", "C-0044", "C-0045", "C-0048", "C-0057",
          "C-0074");

  private static final ApiResource DEPLOYMENTS = new ApiResource("apps", "v1", "deployments", true);
  private static final ApiResource PODS = new ApiResource("", "v1", "pods", true);
  private static final List<ApiResource> LISTED =
      List.of(
          DEPLOYMENTS,
          PODS,
          new ApiResource("apps", "v1", "statefulsets", true),
          new ApiResource("apps", "v1", "daemonsets", true),
          new ApiResource("apps", "v1", "replicasets", true),
          new ApiResource("batch", "v1", "jobs", true),
          new ApiResource("batch", "v1", "cronjobs", true));

  @Override
  public void run(Results results) throws IOException {
    var members = new ConcurrentLinkedQueue<TestCluster>();
    var file = Files.createTempFile("fleetwarden-bench", ".json");
    try (var twin = TestClusters.builder("twin").start()) {
      Concurrently.forEach(
          2,
          IntStream.range(0, MEMBERS).boxed().toList(),
          number -> {
            var member = TestClusters.builder("member-" + number).start();
            members.add(member);
            populate(member, workloads(number));
          });
      var manifests = manifests();
      var set = Json.manifest("fleetwarden.dev/v1", AdmissionKind.NAME, "baseline");
      set.putObject("spec")
          .<ObjectNode>set("clusterSelector", Json.object())
          .putArray("manifests")
          .addAll(manifests);
      Files.writeString(file, set.toString());
      populate(twin, List.of());
      manifests.forEach(each -> twin.client().resource(each.toString()).create());
      // Any build, and the start-up cache, must be out of the way before a clock starts.
      Command.run(Launched.command(List.of("--version")), "").orThrow();

      var all = List.copyOf(members);
      var few = plan(all.subList(0, 2), file);
      var floor = floor(all, twin);
      var ours = plan(all, file);

      if (ours.denied() != floor.denied() || ours.distinct() != floor.distinct()) {
        throw new AssertionError("the plan found " + ours + ", and the floor " + floor);
      }
      var size = String.format(Locale.ROOT, "%,d workloads on %d members", WORKLOADS, MEMBERS);
      results.atMost(
          "`plan --impact`, "
              + size
              + ", whole process: time against listing them and a dry run for each distinct object",
          Samples.ratio(ours.time(), floor.time()),
          1.5,
          "%s against %s; %d distinct objects"
              .formatted(Samples.show(ours.time()), Samples.show(floor.time()), ours.distinct()));
      var memory = "`plan --impact`: live heap with " + MEMBERS + " members against 2";
      if (ours.heap() == 0 || few.heap() == 0) {
        results.figure(memory, "the process ended before it was sampled");
      } else {
        results.atMost(
            memory,
            (double) ours.heap() / few.heap(),
            1.25,
            (ours.heap() >> 20) + " MiB against " + (few.heap() >> 20) + " MiB");
      }
    } finally {
      members.forEach(TestCluster::close);
      Files.delete(file);
    }
  }

  private record Run(Duration time, long distinct, long denied, long heap) {}

  /** The heap is sampled while the last member is replayed. */
  private static Run plan(List<TestCluster> members, Path file) throws IOException {
    var output = Files.createTempFile("fleetwarden-bench", ".json");
    var command =
        Launched.command(
                List.of(
                    "plan",
                    "--impact",
                    "--direct",
                    "--all-contexts",
                    "--dry-run=client",
                    "-o",
                    "json",
                    "-f",
                    file.toString()))
            .redirectOutput(output.toFile());
    command.environment().put("JAVA_OPTS", "");
    command
        .environment()
        .put(
            "KUBECONFIG",
            members.stream()
                .map(each -> each.kubeconfigFile().toString())
                .collect(Collectors.joining(":")));
    long start = System.nanoTime();
    var process = command.start();
    var heap = CompletableFuture.completedFuture(0L);
    try (var progress = process.errorReader(UTF_8)) {
      for (var line = progress.readLine(); line != null; line = progress.readLine()) {
        System.err.println(line);
        if (line.startsWith("replayed") && line.contains("(" + (members.size() - 1) + " of")) {
          heap = CompletableFuture.supplyAsync(() -> liveHeap(process), Thread::startVirtualThread);
        }
      }
      if (process.onExit().join().exitValue() != 0) {
        throw new AssertionError("plan exited with " + process.exitValue());
      }
      var time = Duration.ofNanos(System.nanoTime() - start);
      var impact = Json.parse(Files.readAllBytes(output)).path("impact");
      long denied =
          impact
              .path("findings")
              .valueStream()
              .map(each -> each.get("workload"))
              .distinct()
              .count();
      return new Run(time, impact.path("distinct").asLong(), denied, heap.join());
    } finally {
      Files.delete(output);
    }
  }

  private static long liveHeap(Process process) {
    var histogram =
        Command.run(
            List.of(
                "jcmd",
                "-J-XX:TieredStopAtLevel=1",
                Long.toString(process.pid()),
                "GC.class_histogram"),
            "");
    // The parallel collector leaves gaps between live objects, and the total counts their fillers.
    return histogram
        .out()
        .lines()
        .map(line -> line.strip().split(" +"))
        .filter(row -> row.length > 3 && row[0].endsWith(":") && !row[3].contains(".vm.Filler"))
        .mapToLong(row -> Long.parseLong(row[2]))
        .sum();
  }

  /** It knows which objects are distinct without comparing any. */
  private static Run floor(List<TestCluster> members, TestCluster twin) {
    var distinct =
        IntStream.range(0, MEMBERS)
            .boxed()
            .flatMap(number -> workloads(number).stream())
            .distinct()
            .toList();
    var requests =
        distinct.stream()
            .flatMap(each -> Stream.of(create(DEPLOYMENTS, each), create(PODS, podOf(each))))
            .map(each -> each.with("dryRun", "All"))
            .toList();
    var refused = new AtomicInteger();
    try (var server = Floor.connect(twin.kubeconfig())) {
      var time =
          Samples.time(
              () -> {
                for (var member : members) {
                  try (var connection = Floor.connect(member.kubeconfig())) {
                    LISTED.forEach(kind -> Lister.read(connection, ListQuery.of(kind), _ -> ""));
                  }
                }
                Concurrently.forEach(
                    IN_FLIGHT,
                    requests,
                    request -> {
                      if (ApiFailures.unlessRefused(() -> server.send(request), 422).isEmpty()) {
                        refused.incrementAndGet();
                      }
                    });
              });
      return new Run(time, requests.size(), refused.get() / 2, 0);
    }
  }

  private static void populate(TestCluster member, List<ObjectNode> workloads) {
    try (var server = Floor.connect(member.kubeconfig())) {
      for (int i = 0; i < NAMESPACES; i++) {
        server.send(create(ApiResource.NAMESPACES, Json.manifest("v1", "Namespace", "team-" + i)));
      }
      Concurrently.forEach(
          IN_FLIGHT, workloads, each -> server.send(create(DEPLOYMENTS, each).metadataOnly()));
    }
  }

  /** Two thirds are on every member, and the rest are its own. One in twenty is privileged. */
  private static List<ObjectNode> workloads(int member) {
    int count = WORKLOADS / MEMBERS;
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                deployment(
                    (i < count * 2 / 3 ? "shared-" : "own-" + member + "-") + i,
                    "team-" + (i % NAMESPACES),
                    i % 20 == 0))
        .toList();
  }

  private static ObjectNode deployment(String name, String namespace, boolean privileged) {
    var deployment = Json.manifest("apps/v1", "Deployment", name);
    deployment.withObject("/metadata").put("namespace", namespace);
    deployment.withObject("/spec/selector/matchLabels").put("app", name);
    deployment.withObject("/spec/template/metadata/labels").put("app", name);
    var container =
        deployment
            .withArray("/spec/template/spec/containers")
            .addObject()
            .put("name", "app")
            .put("image", name + ":1");
    container.withObject("/resources/limits").put("cpu", "1").put("memory", "256Mi");
    container.withArray("/ports").addObject().put("containerPort", 8080);
    container
        .putObject("securityContext")
        .put("privileged", privileged)
        .put("allowPrivilegeEscalation", privileged)
        .put("readOnlyRootFilesystem", true)
        .put("runAsNonRoot", true)
        .put("runAsUser", 1000)
        .put("runAsGroup", 1000);
    return deployment;
  }

  private static ObjectNode podOf(ObjectNode deployment) {
    var pod = Json.object().put("apiVersion", "v1").put("kind", "Pod");
    pod.setAll(deployment.withObject("/spec/template").deepCopy());
    pod.withObject("/metadata").setAll(deployment.withObject("/metadata"));
    return pod;
  }

  private static ApiRequest create(ApiResource kind, ObjectNode object) {
    return ApiRequest.post(kind.collection(object.at("/metadata/namespace").asText()), object);
  }

  private static List<JsonNode> manifests() {
    var manifests = new ArrayList<JsonNode>();
    for (var each : Kubescape.manifests()) {
      if (CONTROLS.contains(each.at("/metadata/labels/controlId").asText())) {
        var name = each.at("/metadata/name").asText();
        var binding =
            Json.manifest(Family.GROUP + "/v1", Family.VALIDATING.bindings().kind(), name);
        binding.putObject("spec").put("policyName", name).putArray("validationActions").add("Deny");
        manifests.addAll(List.of(each, binding));
      }
    }
    return manifests;
  }
}
