package dev.fleetwarden.capi.discovery;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.ClusterApi;
import dev.fleetwarden.api.Condition;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.application.discovery.FollowCluster;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.discovery.ClusterOwner;
import dev.fleetwarden.domain.discovery.DiscoveredCluster;
import dev.fleetwarden.kubeclient.control.Controller;
import dev.fleetwarden.kubeclient.control.ControllerOptions;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.TypedClient;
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
    if (isStale(objects())) {
      // Its version may be gone, and the garbage collector would delete a member as often as we
      // made it.
      return Next.RETRY;
    }
    var cluster = pass.object();
    var stated = cluster.getAdditionalProperties().getOrDefault("status", Map.of());
    boolean up = Json.view(stated, ClusterStatus.class).isUp();
    var owner = new ClusterOwner(cluster.getApiVersion(), cluster.getMetadata().getUid());
    var seen = new DiscoveredCluster(owner, Api.labelsOf(cluster), up);
    FollowCluster.run(Optional.of(seen), new HubMemberEntry(caches, pass.name()));
    return Next.REST;
  }

  @Override
  protected void forget(ObjectName name) {
    FollowCluster.run(Optional.empty(), new HubMemberEntry(caches, name));
  }

  /** A deleted fleet stays forbidden, and the others must go on. */
  private static boolean isStale(WatchCache<?> clusters) {
    return clusters.fault().filter(fault -> fault.getCode() != 403).isPresent();
  }

  /** Once they are listed, since absence means nothing before. */
  private static WatchCache<GenericKubernetesResource> clusters(WatchCaches caches) {
    var kind = bestServed(caches.connection().client());
    var cache = caches.hold(CapiClusterController.class, kind);
    if (!cache.awaitSynced(REDISCOVERY) || isStale(cache)) {
      throw cache.fault().orElseGet(() -> ApiFailures.answered(504, "they are not listed yet"));
    }
    // So that a former version is no longer watched.
    caches.release(CapiClusterController.class);
    return caches.hold(CapiClusterController.class, kind);
  }

  /** A server lists a group's versions best first, and not each need have every kind. */
  private static ApiResource bestServed(TypedClient hub) {
    return hub.apiGroup(ClusterApi.GROUP).stream()
        .flatMap(group -> group.getVersions().stream())
        .map(it -> new ApiResource(ClusterApi.GROUP, it.getVersion(), ClusterApi.CLUSTERS, true))
        .filter(kind -> hub.plurals(kind.apiVersion()).contains(ClusterApi.CLUSTERS))
        .findFirst()
        .orElseThrow(() -> ApiFailures.answered(404, "Cluster API is not installed"));
  }
}
