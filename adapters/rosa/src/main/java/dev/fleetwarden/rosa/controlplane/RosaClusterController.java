package dev.fleetwarden.rosa.controlplane;

import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.controlplane.rosa.ClusterOwnership;
import dev.fleetwarden.kubeclient.control.Controller;
import dev.fleetwarden.kubeclient.control.ControllerOptions;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.MergePatch;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.rosa.api.ROSACluster;
import dev.fleetwarden.rosa.api.ROSAControlPlane;
import dev.fleetwarden.rosa.api.RosaSpec;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.function.Predicate;

/**
 * Tells Cluster API that a ROSACluster is ready, since OCM makes the infrastructure, and where its
 * API is.
 */
public final class RosaClusterController extends Controller<ROSACluster> {
  private final Predicate<HasMetadata> watchFilter;

  public RosaClusterController(WatchCaches caches, Predicate<HasMetadata> watchFilter) {
    super(caches, ControllerOptions.of(ROSACluster.class));
    this.watchFilter = watchFilter;
  }

  @Override
  protected boolean isOurs(ROSACluster resource) {
    return watchFilter.test(resource);
  }

  @Override
  protected Next reconcile(Reconciliation<ROSACluster> pass) {
    var resource = pass.object();
    var dependencies = new RosaDependencies(caches, pass);
    var ownership = dependencies.ownership();
    if (ownership.owner().isEmpty() || ownership.isPaused()) {
      return Next.REST;
    }
    if (resource.getStatus() == null || !Boolean.TRUE.equals(resource.getStatus().ready())) {
      var ready = new ROSACluster.Status(true, new ROSACluster.Initialization(true));
      pass.patch(MergePatch.ofStatus(ready), "status");
    }
    ownership
        .owner()
        .flatMap(ClusterOwnership.OwningCluster::controlPlane)
        .flatMap(dependencies::controlPlane)
        .map(ROSAControlPlane::getSpec)
        .map(RosaSpec::controlPlaneEndpoint)
        .filter(endpoint -> endpoint.url().isPresent())
        .map(ROSACluster.Spec::new)
        .filter(spec -> !spec.equals(resource.getSpec()))
        .ifPresent(spec -> pass.patch(MergePatch.ofSpec(spec)));
    return Next.REST;
  }
}
