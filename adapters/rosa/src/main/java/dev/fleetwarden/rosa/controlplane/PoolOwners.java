package dev.fleetwarden.rosa.controlplane;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.ClusterApi;
import dev.fleetwarden.application.controlplane.rosa.RosaCluster;
import dev.fleetwarden.domain.controlplane.Enrolment;
import dev.fleetwarden.domain.controlplane.PoolParent;
import dev.fleetwarden.domain.controlplane.Release;
import dev.fleetwarden.domain.controlplane.rosa.ClusterOwnership;
import dev.fleetwarden.domain.controlplane.rosa.NodePoolSettings;
import dev.fleetwarden.domain.controlplane.rosa.OcmLending;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.resource.SecretValues;
import dev.fleetwarden.platform.controlplane.ControlPlanes;
import dev.fleetwarden.rosa.api.CapiCondition;
import dev.fleetwarden.rosa.api.ROSAControlPlane;
import dev.fleetwarden.rosa.api.ROSAMachinePool;
import dev.fleetwarden.rosa.api.RosaStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What stands above a cluster's pools on the hub: its Cluster, if there is one, and its control
 * plane.
 */
record PoolOwners(
    RosaDependencies dependencies,
    String clusterName,
    ClusterOwnership ownership,
    Optional<ROSAControlPlane> plane) {
  static PoolOwners of(RosaDependencies dependencies, String clusterName) {
    var ownership = dependencies.ownership(Optional.of(clusterName));
    var plane =
        ownership
            .owner()
            .map(ClusterOwnership.OwningCluster::controlPlane)
            .orElse(Optional.of(clusterName));
    return new PoolOwners(
        dependencies,
        clusterName,
        ownership,
        plane
            .flatMap(dependencies::controlPlaneWithStatus)
            .filter(found -> found.getSpec() != null));
  }

  boolean isPaused() {
    return ownership.isPaused()
        || plane.flatMap(found -> Api.annotation(found, ClusterApi.PAUSED)).isPresent();
  }

  /** Whether the control plane is tended with no Cluster, as one that came before Cluster API. */
  boolean isStandalone() {
    return ownership.owner().isEmpty()
        && plane
            .filter(found -> found.hasFinalizer(ROSAControlPlane.FINALIZER))
            .filter(found -> RosaDependencies.ownerName(found).isEmpty())
            .isPresent();
  }

  /** A pool may name the Cluster or, if it came before that, the control plane. */
  boolean includes(ROSAMachinePool pool) {
    var label = pool.clusterName().orElse("");
    return label.equals(clusterName)
        || plane
            .filter(
                found ->
                    label.equals(found.getMetadata().getName())
                        || RosaDependencies.ownerName(found).equals(Optional.of(label)))
            .map(ObjectName::of)
            .filter(
                name ->
                    of(dependencies, label).plane().map(ObjectName::of).equals(Optional.of(name)))
            .isPresent();
  }

  /** The value of {@link ROSAMachinePool#KNOWN_POOL} for this cluster's pool of that name. */
  String poolId(String poolName) {
    return id().orElse("") + "/" + poolName;
  }

  /** Whether OCM has been told to delete the cluster, which takes its pools along. */
  boolean isUninstalling() {
    return plane.filter(HasMetadata::isMarkedForDeletion).isPresent()
        && conditions()
            .anyMatch(
                each ->
                    each.type().equals(RosaConditions.READY)
                        && "uninstalling".equals(each.reason()));
  }

  PoolParent toParent() {
    return new PoolParent(
        state(),
        Optional.ofNullable(status().version()).flatMap(Release::parse),
        plane.flatMap(ControlPlanes::protection).orElse(false),
        NodePoolSettings.SKEW);
  }

  /** Only for a parent that has a cluster. */
  RosaCluster cluster(OcmLending lending) {
    var found = plane.orElseThrow();
    return new RosaCluster(
        ControlPlanes.idOf(found), id().orElseThrow(), dependencies.access(found, lending));
  }

  Optional<String> kubeconfig() {
    return plane
        .map(found -> RosaDependencies.ownerName(found).orElse(found.getMetadata().getName()))
        .flatMap(
            member ->
                dependencies
                    .pass()
                    .secret(Enrolment.Kept.KUBECONFIG.nameFor(new MemberName(member))))
        .flatMap(secret -> SecretValues.text(secret, "value"));
  }

  private PoolParent.State state() {
    var cluster = dependencies.coreObject(ClusterApi.CLUSTERS, clusterName);
    return PoolParent.State.of(
        Stream.<HasMetadata>concat(cluster.stream(), plane.stream())
            .anyMatch(HasMetadata::isMarkedForDeletion),
        id().isPresent(),
        status().readinessAt(requireNonNullElse(status().observedGeneration(), 0L)),
        Boolean.TRUE.equals(status().ready()));
  }

  private Optional<String> id() {
    return Optional.ofNullable(status().id())
        .or(() -> plane.flatMap(found -> Api.annotation(found, ROSAControlPlane.KNOWN_CLUSTER)))
        .filter(id -> !id.isEmpty());
  }

  private Stream<CapiCondition> conditions() {
    return requireNonNullElse(status().conditions(), List.<CapiCondition>of()).stream();
  }

  private RosaStatus status() {
    return plane.map(ROSAControlPlane::getStatus).orElse(RosaStatus.NONE);
  }
}
