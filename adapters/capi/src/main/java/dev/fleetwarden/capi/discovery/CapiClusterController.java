package dev.fleetwarden.capi.discovery;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.ClusterApi;
import dev.fleetwarden.api.Condition;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.application.discovery.FollowCluster;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.discovery.DiscoveredCluster;
import dev.fleetwarden.kubeclient.control.Controller;
import dev.fleetwarden.kubeclient.control.ControllerOptions;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.watch.WatchCache;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Makes each Cluster whose control plane is up a member of the fleet of its namespace. */
public final class CapiClusterController extends Controller<GenericKubernetesResource> {
  /** Asking discovery needs no right, as watching the CRD would. */
  private static final Duration REDISCOVERY = Duration.ofSeconds(10);

  /** What we read of a Cluster's status, at v1beta1 or v1beta2. */
  private record ClusterStatus(
      @Nullable Initialization initialization,
      boolean controlPlaneReady,
      @Nullable List<Condition> conditions) {
    record Initialization(boolean controlPlaneInitialized) {}

    boolean isUp() {
      return (initialization != null && initialization.controlPlaneInitialized())
          || controlPlaneReady
          // At v1beta1, all that a Cluster with no control plane provider has.
          || ClusterApi.holds(conditions, "ControlPlaneInitialized");
    }
  }

  public CapiClusterController(WatchCaches caches) {
    super(
        caches,
        ControllerOptions.of(ClusterApi.CLUSTER, CapiClusterController::clusters)
            .withRediscovery(REDISCOVERY));
  }

  /** Cluster API may be installed after us, and the operator does not wait for it. */
  @Override
  public boolean isReady() {
    return true;
  }

  @Override
  protected List<Future<?>> prerequisites() {
    return List.of(caches.of(MemberCluster.class).synced());
  }

  @Override
  protected List<WatchCache<?>> namesakes() {
    return List.of(caches.of(MemberCluster.class));
  }

  @Override
  protected Next reconcile(Reconciliation<GenericKubernetesResource> pass) {
    var cluster = pass.object();
    var stated = cluster.getAdditionalProperties().getOrDefault("status", Map.of());
    boolean up = Json.view(stated, ClusterStatus.class).isUp();
    var seen = new DiscoveredCluster(cluster.getMetadata().getUid(), Api.labelsOf(cluster), up);
    FollowCluster.run(Optional.of(seen), entry(pass.name()));
    return Next.REST;
  }

  @Override
  protected void forget(ObjectName name) {
    FollowCluster.run(Optional.empty(), entry(name));
  }

  private HubMemberEntry entry(ObjectName name) {
    return new HubMemberEntry(caches, objects().resource().apiVersion(), name);
  }

  /** At the version that the hub prefers, once they are listed. Before, absence means nothing. */
  private static WatchCache<GenericKubernetesResource> clusters(WatchCaches caches) {
    var group = caches.connection().client().apiGroup(ClusterApi.GROUP);
    var version =
        group
            .orElseThrow(() -> ApiFailures.answered(404, "Cluster API is not installed"))
            .getPreferredVersion();
    var cache =
        caches.of(
            new ApiResource(ClusterApi.GROUP, version.getVersion(), ClusterApi.CLUSTERS, true));
    // A version that comes back is stale until it is listed anew. A deleted fleet stays forbidden.
    if (!cache.awaitSynced(REDISCOVERY)
        || cache.fault().filter(it -> it.getCode() != 403).isPresent()) {
      throw cache.fault().orElseGet(() -> ApiFailures.answered(504, "they are not listed yet"));
    }
    return cache;
  }
}
