package dev.fleetwarden.rosa.controlplane;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.ClusterApi;
import dev.fleetwarden.domain.controlplane.ClusterNodes;
import dev.fleetwarden.domain.controlplane.ControlPlane;
import dev.fleetwarden.domain.controlplane.HostedPool;
import dev.fleetwarden.domain.controlplane.MachinePool;
import dev.fleetwarden.domain.controlplane.PoolClaim;
import dev.fleetwarden.domain.controlplane.rosa.NodePoolSettings;
import dev.fleetwarden.domain.controlplane.rosa.PoolSizing;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.domain.validation.Violations;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.MergePatch;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.platform.controlplane.ControlPlanes;
import dev.fleetwarden.rosa.api.ROSAMachinePool;
import dev.fleetwarden.rosa.api.RosaPoolSpecs;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One pass's way from a ROSAMachinePool to the aggregate, and back to what Cluster API reads in
 * specs.
 */
record RosaPoolMapping(
    Reconciliation<ROSAMachinePool> pass,
    PoolOwners owners,
    Optional<CapiMachinePool> machinePool) {
  record Published(List<String> providerIDList) {}

  MachinePool<NodePoolSettings> toPool() {
    var resource = pass.object();
    return new MachinePool<>(
        resource.poolName(),
        owners.toParent(),
        claimOf(resource),
        rivals().map(this::claimOf).toList(),
        resource.isMarkedForDeletion(),
        ControlPlanes.protection(resource),
        spec());
  }

  void publish(HostedPool<NodePoolSettings> hosted, Optional<ClusterNodes> nodes) {
    if (pass.object().isMarkedForDeletion()) {
      return;
    }
    pass.annotate(
        Map.of(
            ROSAMachinePool.KNOWN_POOL,
            owners.poolId(hosted.name()),
            ROSAMachinePool.SIZED_BY,
            machinePool.isPresent() ? ClusterApi.MACHINE_POOL : ""));
    var published = requireNonNullElse(pass.object().getSpec().providerIDList(), List.<String>of());
    nodes
        .map(all -> all.providerIds(hosted, published))
        .filter(ids -> !ids.equals(published))
        .ifPresent(ids -> pass.patch(MergePatch.ofSpec(new Published(ids))));
    machinePool.ifPresent(
        owner ->
            Violations.ifValid(this::sizing)
                .ifPresent(sizing -> owner.follow(sizing, hosted.nodes())));
  }

  private MachinePool.Spec<NodePoolSettings> spec() {
    try {
      var own = RosaPoolSpecs.checked(pass.object());
      return new MachinePool.Valid<>(sizing().size(), own.version(), own.settings());
    } catch (InvalidSpecException e) {
      return new MachinePool.Invalid<>(e.getMessage());
    }
  }

  private PoolSizing sizing() {
    var own = RosaPoolSpecs.sizing(pass.object());
    return machinePool.map(owner -> owner.sizing(own.autoscaling())).orElse(own);
  }

  /** They are read through the pass, so that one's going wakes it. */
  private Stream<ROSAMachinePool> rivals() {
    var resource = pass.object();
    var cache = owners.dependencies().caches().of(ROSAMachinePool.class);
    return owners.dependencies().pools().stream()
        .filter(other -> other.poolName().equals(resource.poolName()) && owners.includes(other))
        .map(ObjectName::of)
        .filter(name -> !name.equals(pass.name()))
        .flatMap(name -> pass.readWithStatus(cache, name).stream());
  }

  private PoolClaim claimOf(ROSAMachinePool resource) {
    return new PoolClaim(
        ObjectName.of(resource).toString(),
        historyOf(resource),
        ControlPlanes.says(resource, ControlPlane.ADOPT),
        Instant.parse(resource.getMetadata().getCreationTimestamp()));
  }

  private PoolClaim.History historyOf(ROSAMachinePool resource) {
    return PoolClaim.History.of(
        owners.poolId(resource.poolName()),
        Api.annotation(resource, ROSAMachinePool.KNOWN_POOL),
        resource.getStatus() != null && resource.poolName().equals(resource.getStatus().id()),
        Api.annotation(resource, ROSAMachinePool.SIZED_BY).orElse("").isEmpty()
            == CapiMachinePool.ownerOf(resource).isEmpty());
  }
}
