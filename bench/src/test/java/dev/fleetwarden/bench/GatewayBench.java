package dev.fleetwarden.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.application.cluster.ClientCredential;
import dev.fleetwarden.application.cluster.ClusterAccess;
import dev.fleetwarden.application.cluster.Endpoint;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.access.PublicEndpoint;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeserver.Ports;
import dev.fleetwarden.testkit.AuditLog;
import dev.fleetwarden.testkit.Concurrently;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * One request through the gateway and through {@code kubectl proxy}, in turns, to one real member.
 */
final class GatewayBench implements Benchmark {
  private static final String USER = "bench";

  /** Enough for the JIT to finish, as it has in an operator that people are using. */
  private static final int WARM_UPS = 15_000;

  private static final int ROUNDS = 1000;

  @Override
  public void run(Results results) throws IOException {
    var folder = Files.createTempDirectory("fleetwarden-bench");
    var site = LoopbackSite.create(folder, Ports.take(), List.of(USER));
    var endpoint = new PublicEndpoint(site);
    try (var member = TestClusters.builder("gateway").start();
        var fleet = TestFleet.on(TestClusters.hub());
        var _ = Launched.operator(fleet, site.flags().toArray(String[]::new)).started()) {
      member
          .kubectl(
              "create", "clusterrolebinding", USER, "--clusterrole=cluster-admin", "--user=" + USER)
          .orThrow();
      member
          .kubectl(
              "create",
              "configmap",
              USER,
              "-n",
              "default",
              "--from-literal=text=" + "x".repeat(2000))
          .orThrow();
      PublicEndpoint.open(fleet, "one", member);

      int port = Ports.take();
      var kubeconfig = Files.writeString(folder.resolve("kubeconfig"), member.kubeconfig(USER));
      var kubectl =
          new ProcessBuilder("kubectl", "--kubeconfig=" + kubeconfig, "proxy", "--port=" + port)
              .redirectErrorStream(true)
              .start();
      var local = new Endpoint("http://127.0.0.1:" + port, Optional.empty());
      try (var proxy = KubeConnection.open(new ClusterAccess(local, ClientCredential.NONE));
          var gateway = endpoint.connect(endpoint.token(USER), MemberId.of(fleet.name(), "one"))) {
        // It prints a line once it listens.
        kubectl.inputReader(UTF_8).readLine();
        compare(results, fleet.hub().audit(), gateway, proxy);
      } finally {
        kubectl.destroy();
      }
    } finally {
      try (var files = Files.list(folder)) {
        for (var file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(folder);
    }
  }

  private static void compare(
      Results results, AuditLog hub, KubeConnection gateway, KubeConnection proxy) {
    var read = ApiRequest.get(List.of("api", "v1", "namespaces", "default", "configmaps", USER));
    Concurrently.forEach(8, Collections.nCopies(WARM_UPS, read), gateway::send);
    for (int round = 0; round < ROUNDS; round++) {
      gateway.send(read);
      proxy.send(read);
    }
    var mark = hub.mark();
    var ours = new Samples();
    var theirs = new Samples();
    for (int round = 0; round < ROUNDS; round++) {
      ours.add(Samples.time(() -> gateway.send(read)));
      theirs.add(Samples.time(() -> proxy.send(read)));
    }
    // The operator's watches are renewed on a schedule of their own.
    long calls =
        hub.since(mark).stream()
            .filter(call -> call.user().equals(TestCluster.ADMIN) && !call.verb().equals("watch"))
            .count();
    results.atMost(
        "A GET through the gateway, on loopback: time against kubectl proxy",
        Samples.ratio(ours.median(), theirs.median()),
        1.5,
        ours + " against " + theirs);
    results.check(
        "Calls to the hub in " + ROUNDS + " gateway requests",
        "" + calls,
        "0",
        calls == 0,
        "from the hub's audit log");
  }
}
