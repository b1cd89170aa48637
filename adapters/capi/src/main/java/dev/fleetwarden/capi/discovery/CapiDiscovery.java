package dev.fleetwarden.capi.discovery;

import static java.util.Objects.requireNonNull;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.application.discovery.FollowCluster;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.application.runtime.WorkQueue;
import dev.fleetwarden.domain.discovery.Sighting;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.kubeclient.ApiFailures;
import dev.fleetwarden.kubeclient.ApiRequest;
import dev.fleetwarden.kubeclient.ApiResource;
import dev.fleetwarden.kubeclient.Json;
import dev.fleetwarden.kubeclient.Mirrors;
import dev.fleetwarden.kubeclient.ObjectName;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes each Cluster whose control plane is up a member of the fleet of its namespace. */
public final class CapiDiscovery implements Service {
  static final String GROUP = "cluster.x-k8s.io";
  private static final Logger LOG = LoggerFactory.getLogger(CapiDiscovery.class);

  private final Mirrors mirrors;
  private final WorkQueue<String> startUp = new WorkQueue<>("capi-version", _ -> watch());
  private final WorkQueue<ObjectName> queue = new WorkQueue<>("capi-discovery", this::reconcile);
  private volatile @Nullable ApiResource served;

  public CapiDiscovery(Mirrors mirrors) {
    this.mirrors = mirrors;
  }

  @Override
  public void start() {
    startUp.add(GROUP);
  }

  @Override
  public void close() {
    startUp.close();
    queue.close();
  }

  /** Cluster API may be installed after us, and at either of two versions. */
  private Next watch() {
    try {
      var group = mirrors.connection().send(ApiRequest.get(List.of("apis", GROUP)));
      var resource =
          new ApiResource(GROUP, group.at("/preferredVersion/version").asText(), "clusters", true);
      served = resource;
      var clusters = mirrors.of(resource);
      var members = mirrors.of(MemberCluster.class);
      // Until both are listed, absence means nothing.
      clusters.onSynced(
          () ->
              members.onSynced(
                  () -> {
                    clusters.onKey(queue::add);
                    members.onKey(queue::add);
                  }));
      return Next.REST;
    } catch (KubernetesClientException e) {
      LOG.warn("Waiting for the hub to serve {}: {}", GROUP, ApiFailures.message(e));
      return Next.RETRY;
    }
  }

  private Next reconcile(ObjectName name) {
    var resource = requireNonNull(served);
    var cluster = mirrors.of(resource).get(name).filter(found -> !found.isMarkedForDeletion());
    try {
      FollowCluster.run(
          cluster.map(CapiDiscovery::sighting), new HubMemberEntry(mirrors, resource, name));
      return Next.REST;
    } catch (KubernetesClientException e) {
      if (!(ApiFailures.classify(e) instanceof Failure.Stale)) {
        LOG.warn("Cannot enrol Cluster {}: {}", name, ApiFailures.message(e));
      }
      return Next.RETRY;
    }
  }

  private static Sighting sighting(GenericKubernetesResource cluster) {
    var status = Json.tree(cluster).path("status");
    boolean up =
        status.at("/initialization/controlPlaneInitialized").asBoolean()
            || status.path("controlPlaneReady").asBoolean()
            // At v1beta1, all that a Cluster with no control plane provider has.
            || status
                .path("conditions")
                .valueStream()
                .anyMatch(
                    each ->
                        each.path("type").asText().equals("ControlPlaneInitialized")
                            && each.path("status").asText().equals("True"));
    return new Sighting(cluster.getMetadata().getUid(), Api.labelsOf(cluster), up);
  }
}
