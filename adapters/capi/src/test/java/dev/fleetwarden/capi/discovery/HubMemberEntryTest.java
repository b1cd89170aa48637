package dev.fleetwarden.capi.discovery;

import static dev.fleetwarden.application.Await.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fleetwarden.api.Crds;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.api.fleet.MemberClusterSpec;
import dev.fleetwarden.application.discovery.MemberEntry;
import dev.fleetwarden.application.discovery.MemberEntryContract;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.kubeclient.config.Kubeconfigs;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.testkit.Relay;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class HubMemberEntryTest extends MemberEntryContract {
  private static TestCluster hub;

  private final ObjectName name = new ObjectName(hub.newNamespace("discovery"), "edge");
  @AutoClose private final Relay relay = Relay.to(hub);

  @AutoClose
  private final KubeConnection connection =
      KubeConnection.open(Kubeconfigs.untrusted(relay.kubeconfig().getBytes(UTF_8), null));

  @BeforeAll
  static void installTheKind() {
    hub = TestClusters.hub();
    hub.apply(Crds.of(MemberCluster.class).toString());
    hub.awaitCrds();
  }

  @Override
  protected MemberEntry look() {
    try (var caches = new WatchCaches(connection, List.of(name.namespace()))) {
      soon().until(caches.of(MemberCluster.class)::isSynced);
      return new HubMemberEntry(caches, name);
    }
  }

  @Override
  protected void enrolByHand() {
    var member = new MemberCluster();
    member.getMetadata().setNamespace(name.namespace());
    member.getMetadata().setName(name.name());
    member.setSpec(MemberClusterSpec.forSecret("mine"));
    connection.client().save(member);
  }

  @Override
  protected void dropOwner() {
    patch(Map.of("metadata", Map.of("ownerReferences", List.of())));
  }

  @Override
  protected void disconnect() {
    relay.refuse();
  }

  @Override
  protected Failure failureOf(Executable call) {
    return ApiFailures.classify(assertThrows(KubernetesClientException.class, call));
  }

  @Test
  void aMemberReadsTheClustersSecretAndKeepsWhatAPersonTurnsOn() {
    look().write(FIRST);
    patch(Map.of("spec", Map.of("dns", true)));

    look().write(SECOND);

    assertThat(member().getSpec().kubeconfigSecretRef().name()).isEqualTo("edge-kubeconfig");
    assertThat(member().getSpec().dns()).isTrue();
  }

  private MemberCluster member() {
    return connection
        .client()
        .get(MemberCluster.class, name.namespace(), name.name())
        .orElseThrow();
  }

  private void patch(Map<String, ?> patch) {
    connection
        .client()
        .resource(member())
        .patch(PatchContext.of(PatchType.JSON_MERGE), Json.tree(patch).toString());
  }
}
