package dev.fleetwarden.rosa.controlplane;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.ClusterApi;
import dev.fleetwarden.application.controlplane.Polling;
import dev.fleetwarden.application.controlplane.ReconcileMachinePool;
import dev.fleetwarden.application.controlplane.rosa.RosaCluster;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.controlplane.HostedPool;
import dev.fleetwarden.domain.controlplane.PoolSize;
import dev.fleetwarden.domain.controlplane.rosa.NodePoolSettings;
import dev.fleetwarden.domain.controlplane.rosa.OcmLending;
import dev.fleetwarden.domain.controlplane.rosa.PoolImport;
import dev.fleetwarden.domain.controlplane.rosa.PoolImport.Namesake;
import dev.fleetwarden.domain.controlplane.rosa.PoolImport.PoolObject;
import dev.fleetwarden.domain.controlplane.rosa.PoolSizing;
import dev.fleetwarden.kubeclient.control.Controller;
import dev.fleetwarden.kubeclient.control.ControllerOptions;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.rosa.api.ROSAControlPlane;
import dev.fleetwarden.rosa.api.ROSAMachinePool;
import dev.fleetwarden.rosa.api.RosaPoolSpecs;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Gives each pool that OCM made with a cluster its objects on the hub, and changes nothing in it.
 */
public final class RosaPoolImporter extends Controller<ROSAControlPlane> {
  private final ReconcileMachinePool<RosaCluster, NodePoolSettings> pools;
  private final OcmLending lending;
  private final Predicate<HasMetadata> watchFilter;

  public RosaPoolImporter(
      WatchCaches caches,
      ReconcileMachinePool<RosaCluster, NodePoolSettings> pools,
      Polling polling,
      OcmLending lending,
      Predicate<HasMetadata> watchFilter) {
    super(
        caches,
        ControllerOptions.of("ROSAMachinePool import", hub -> hub.of(ROSAControlPlane.class))
            .withBackoff(polling.backoff()));
    this.pools = pools;
    this.lending = lending;
    this.watchFilter = watchFilter;
  }

  @Override
  protected boolean isOurs(ROSAControlPlane resource) {
    return watchFilter.test(resource);
  }

  @Override
  protected Next reconcile(Reconciliation<ROSAControlPlane> pass) {
    var dependencies = new RosaDependencies(caches, pass);
    var cluster = RosaDependencies.ownerName(pass.object()).orElse(pass.name().name());
    var owners = PoolOwners.of(dependencies, cluster);
    if (!PoolImport.isDue(cluster, owners.isPaused(), owners.toParent().state())
        || !owners.plane().map(ObjectName::of).equals(Optional.of(pass.name()))) {
      return Next.REST;
    }
    var found = pools.find(owners.cluster(lending), importInto(owners)::takes);
    found.value().forEach(pool -> create(pass.object(), owners, pool));
    return found.next();
  }

  /**
   * With no owner reference: a restore would leave it dangling, and the garbage collector delete
   * the pool.
   */
  private void create(
      ROSAControlPlane plane, PoolOwners owners, HostedPool<NodePoolSettings> hosted) {
    var machinePools =
        owners.dependencies().served(ClusterApi.MACHINE_POOLS).filter(_ -> !owners.isStandalone());
    var metadata =
        new ObjectMetaBuilder()
            .withNamespace(plane.getMetadata().getNamespace())
            .withName(freeName(owners, hosted.name()))
            .addToLabels(ClusterApi.CLUSTER_NAME, owners.clusterName())
            .addToAnnotations(ROSAMachinePool.KNOWN_POOL, owners.poolId(hosted.name()));
    Optional.ofNullable(plane.getMetadata().getLabels().get(ClusterApi.WATCH_FILTER))
        .ifPresent(filter -> metadata.addToLabels(ClusterApi.WATCH_FILTER, filter));
    int replicas = hosted.size() instanceof PoolSize.Fixed(var wanted) ? wanted : hosted.nodes();
    if (machinePools.isEmpty() && hosted.size() instanceof PoolSize.Fixed) {
      metadata.addToAnnotations(PoolSizing.REPLICAS, Integer.toString(replicas));
    }
    var pool = new ROSAMachinePool();
    pool.setMetadata(metadata.build());
    pool.setSpec(RosaPoolSpecs.of(hosted));
    var hub = caches.connection().client();
    machinePools.ifPresent(kind -> CapiMachinePool.create(hub, kind, pool, replicas));
    caches.of(ROSAMachinePool.class).wrote(hub.save(pool));
  }

  private static PoolImport importInto(PoolOwners owners) {
    var objects =
        owners.dependencies().pools().stream()
            .map(
                pool ->
                    new PoolObject(
                        pool.getMetadata().getName(),
                        pool.poolName(),
                        pool.clusterName().map(_ -> owners.includes(pool))));
    return new PoolImport(owners.clusterName(), objects.toList());
  }

  private static String freeName(PoolOwners owners, String pool) {
    var hub = owners.dependencies();
    return importInto(owners)
        .freeName(
            pool,
            owners.poolId(pool),
            name ->
                hub.coreObject(ClusterApi.MACHINE_POOLS, name).map(RosaPoolImporter::toNamesake));
  }

  private static Namesake toNamesake(HasMetadata machinePool) {
    return new Namesake(
        machinePool.isMarkedForDeletion(), Api.annotation(machinePool, ROSAMachinePool.KNOWN_POOL));
  }
}
