package dev.fleetwarden.rosa.controlplane;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.ClusterApi;
import dev.fleetwarden.domain.controlplane.PoolSize;
import dev.fleetwarden.domain.controlplane.rosa.PoolSizing;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.resource.MergePatch;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.TypedClient;
import dev.fleetwarden.rosa.api.ROSAMachinePool;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Cluster API's MachinePool, at any version, which holds a ROSAMachinePool's size. */
record CapiMachinePool(TypedClient hub, ApiResource kind, GenericKubernetesResource object) {
  record Size(@Nullable Integer replicas) {}

  record Spec(String clusterName, int replicas, Template template) {}

  record Template(Machine spec) {}

  record Machine(String clusterName, Bootstrap bootstrap, Reference infrastructureRef) {}

  record Bootstrap(String dataSecretName) {}

  /** v1beta1 has the version, and later ones the group. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Reference(
      String kind, String name, @Nullable String apiVersion, @Nullable String apiGroup) {}

  static Optional<OwnerReference> ownerOf(HasMetadata pool) {
    return pool.getMetadata().getOwnerReferences().stream()
        .filter(
            owner ->
                owner.getKind().equals(ClusterApi.MACHINE_POOL)
                    && owner.getApiVersion().startsWith(ClusterApi.GROUP + "/"))
        .findFirst();
  }

  /** Empty also if the owner is a namesake, as after a restore. */
  static Optional<CapiMachinePool> owning(HasMetadata pool, RosaDependencies dependencies) {
    var hub = dependencies.caches().connection().client();
    return ownerOf(pool)
        .flatMap(
            owner ->
                dependencies
                    .coreObject(ClusterApi.MACHINE_POOLS, owner.getName())
                    .filter(found -> found.getMetadata().getUid().equals(owner.getUid())))
        .flatMap(
            found ->
                dependencies
                    .served(ClusterApi.MACHINE_POOLS)
                    .map(kind -> new CapiMachinePool(hub, kind, found)));
  }

  /** One for an imported pool, of the pool's own size. Cluster API makes it the pool's owner. */
  static void create(TypedClient hub, ApiResource kind, ROSAMachinePool pool, int replicas) {
    var cluster = pool.clusterName().orElseThrow();
    var metadata = new ObjectMetaBuilder(pool.getMetadata());
    if (pool.getSpec().autoscaling() != null) {
      metadata.addToAnnotations(ClusterApi.REPLICAS_MANAGED_BY, PoolSizing.US);
    }
    var name = pool.getMetadata().getName();
    var reference =
        kind.version().equals("v1beta1")
            ? new Reference(pool.getKind(), name, pool.getApiVersion(), null)
            : new Reference(pool.getKind(), name, null, ClusterApi.INFRASTRUCTURE);
    var template = new Template(new Machine(cluster, new Bootstrap(""), reference));
    var object =
        new GenericKubernetesResourceBuilder()
            .withApiVersion(kind.apiVersion())
            .withKind(ClusterApi.MACHINE_POOL)
            .withMetadata(metadata.build())
            .addToAdditionalProperties("spec", new Spec(cluster, replicas, template))
            .build();
    // An earlier attempt may have come this far.
    ApiFailures.unlessRefused(new CapiMachinePool(hub, kind, object).target()::create, 409);
  }

  PoolSizing sizing(Optional<PoolSize.Autoscaled> autoscaling) {
    var spec =
        Json.view(object.getAdditionalProperties().getOrDefault("spec", Map.of()), Size.class);
    return new PoolSizing(
        autoscaling,
        Optional.of(requireNonNullElse(spec.replicas(), 1)),
        Api.annotation(object, ClusterApi.REPLICAS_MANAGED_BY));
  }

  /** Says who scales the pool and, unless that is the MachinePool, how many nodes there are. */
  void follow(PoolSizing sizing, int nodes) {
    var replicas = sizing.followsThePool() ? Optional.of(nodes) : sizing.replicas();
    if (replicas.equals(sizing.replicas()) && sizing.wantedManagedBy().equals(sizing.managedBy())) {
      return;
    }
    var annotations = new HashMap<String, @Nullable String>();
    annotations.put(ClusterApi.REPLICAS_MANAGED_BY, sizing.wantedManagedBy().orElse(null));
    var metadata =
        new MergePatch.Metadata(object.getMetadata().getResourceVersion(), annotations, null);
    TypedClient.mergePatch(
        target(), new MergePatch(metadata, new Size(replicas.orElseThrow()), null));
  }

  void delete() {
    if (!object.isMarkedForDeletion()) {
      target().delete();
    }
  }

  private Resource<GenericKubernetesResource> target() {
    return hub.resources(kind, GenericKubernetesResource.class)
        .inNamespace(object.getMetadata().getNamespace())
        .resource(object);
  }
}
