package dev.fleetwarden.cli.review.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.api.Crds;
import dev.fleetwarden.api.Trees;
import dev.fleetwarden.api.files.Loaded;
import dev.fleetwarden.api.files.ManifestFiles;
import dev.fleetwarden.api.files.Manifests;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.api.rbac.RBACCatalog;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.review.HubObject;
import dev.fleetwarden.kubeclient.config.Kubeconfigs;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.platform.FileKinds;
import dev.fleetwarden.testkit.Relay;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A new fleet on the shared hub, behind a relay that can cut it off. */
public final class RelayedHub implements AutoCloseable {
  private static final Set<TestCluster> PREPARED = ConcurrentHashMap.newKeySet();

  private final TestCluster cluster = withCrds(TestClusters.hub());
  public final FleetName fleet = new FleetName(cluster.newNamespace("files"));
  public final Relay relay = Relay.to(cluster);
  final HubFleets fleets =
      new HubFleets(
          KubeConnection.open(Kubeconfigs.untrusted(relay.kubeconfig().getBytes(UTF_8), null)));

  public KubeConnection connection() {
    return fleets.connection();
  }

  List<Loaded<?, ?>> load(HubObject file) {
    var text = new ByteArrayInputStream(Trees.json(file.fields()).toString().getBytes(UTF_8));
    return Manifests.load(
            ManifestFiles.read(List.of("-"), false, text), FileKinds.ALL, fleet.value())
        .all();
  }

  void patch(HubObject file, String patch, String... flags) {
    var command =
        Stream.of(
            "patch",
            file.id().kind(),
            file.id().name(),
            "-n",
            fleet.value(),
            "--type=merge",
            "-p",
            patch);
    cluster.kubectl(Stream.concat(command, Stream.of(flags)).toArray(String[]::new)).orThrow();
  }

  @Override
  public void close() {
    fleets.close();
    relay.close();
  }

  private static TestCluster withCrds(TestCluster cluster) {
    if (!PREPARED.add(cluster)) {
      return cluster;
    }
    for (var kind : List.of(MemberCluster.class, RBACCatalog.class)) {
      cluster
          .kubectlWithInput(
              Crds.of(kind).toString(), "apply", "--server-side", "--force-conflicts", "-f", "-")
          .orThrow();
    }
    cluster.awaitCrds();
    return cluster;
  }
}
