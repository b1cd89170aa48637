package dev.fleetwarden.rosa.controlplane;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.ClusterApi;
import dev.fleetwarden.domain.controlplane.rosa.AwsIdentity;
import dev.fleetwarden.domain.controlplane.rosa.ClusterOwnership;
import dev.fleetwarden.domain.controlplane.rosa.OcmAccess;
import dev.fleetwarden.domain.controlplane.rosa.OcmLending;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.validation.Names;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.resource.SecretValues;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.TypedClient;
import dev.fleetwarden.kubeclient.watch.ListQuery;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.rosa.api.IdentityResource;
import dev.fleetwarden.rosa.api.NameRef;
import dev.fleetwarden.rosa.api.ROSAControlPlane;
import dev.fleetwarden.rosa.api.ROSAMachinePool;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The hub as one object's pass reads it. A change to anything that it read wakes that object. */
record RosaDependencies(WatchCaches caches, Reconciliation<?> pass) {

  /** What we read of a Cluster's spec, at any version. */
  private record ClusterSpec(boolean paused, @Nullable ObjectReference controlPlaneRef) {}

  static Optional<String> ownerName(HasMetadata object) {
    return object.getMetadata().getOwnerReferences().stream()
        .filter(ClusterApi::isCluster)
        .map(OwnerReference::getName)
        .findFirst();
  }

  /** One of Cluster API's own kinds. */
  static ApiResource core(String plural, String version) {
    return new ApiResource(ClusterApi.GROUP, version, plural, true);
  }

  /** That kind, if the hub has it. It may come, go or change version at any time. */
  Optional<ApiResource> served(String plural) {
    return named(CustomResourceDefinition.class, null, core(plural, "").qualifiedName()).stream()
        .flatMap(crd -> crd.getSpec().getVersions().stream())
        .filter(version -> version.getServed())
        .max(Comparator.comparing(version -> version.getStorage()))
        .map(version -> core(plural, version.getName()));
  }

  Optional<GenericKubernetesResource> coreObject(String plural, String name) {
    return served(plural).flatMap(kind -> pass.read(caches.of(kind), here(name)));
  }

  /** Whether the object names an owning Cluster that is not here, though a namesake may be. */
  boolean hasLostItsCluster() {
    return pass.object().getMetadata().getOwnerReferences().stream()
        .filter(ClusterApi::isCluster)
        .anyMatch(
            owner ->
                coreObject(ClusterApi.CLUSTERS, owner.getName())
                    .filter(found -> found.getMetadata().getUid().equals(owner.getUid()))
                    .isEmpty());
  }

  ClusterOwnership ownership() {
    return ownership(ownerName(pass.object()));
  }

  ClusterOwnership ownership(Optional<String> cluster) {
    return new ClusterOwnership(
        cluster
            .flatMap(name -> coreObject(ClusterApi.CLUSTERS, name))
            .map(RosaDependencies::toOwner),
        Api.annotation(pass.object(), ClusterApi.PAUSED).isPresent());
  }

  Optional<ROSAControlPlane> controlPlaneWithStatus(String name) {
    return pass.readWithStatus(caches.of(ROSAControlPlane.class), here(name));
  }

  /** The fleet's pools, once they have all been listed. A change of one does not wake the pass. */
  List<ROSAMachinePool> pools() {
    var cache = caches.of(ROSAMachinePool.class);
    var _ = cache.getOnceListed(pass.name());
    return cache.list(pass.name().namespace());
  }

  Optional<ROSAControlPlane> controlPlane(String name) {
    return pass.read(caches.of(ROSAControlPlane.class), here(name));
  }

  /** A ROSARoleConfig or a ROSANetwork, which other controllers keep. */
  <T> Optional<T> infrastructure(String plural, Class<T> view, String name) {
    var kind = new ApiResource(ClusterApi.INFRASTRUCTURE, ClusterApi.VERSION, plural, true);
    return pass.readWithStatus(caches.of(kind), here(name)).map(found -> Json.view(found, view));
  }

  Optional<IdentityResource> identity(AwsIdentity.Ref ref) {
    var cache = caches.of(IdentityResource.typeOf(ref.kind()));
    return pass.read(cache, ObjectName.of(null, ref.name())).map(IdentityResource.class::cast);
  }

  Labels namespaceLabels() {
    return named(Namespace.class, null, pass.name().namespace())
        .map(Api::labelsOf)
        .orElse(Labels.NONE);
  }

  Optional<Secret> secret(String namespace, String name) {
    return namespace.equals(pass.name().namespace())
        ? pass.secret(name)
        : named(Secret.class, namespace, name);
  }

  OcmAccess access(ROSAControlPlane plane, OcmLending lending) {
    return lending.accessFor(
        Api.fleetOf(plane),
        NameRef.nameIn(plane.getSpec().credentialsSecretRef()),
        (namespace, name) -> secret(namespace, name).map(SecretValues::of));
  }

  Optional<ConfigMap> configMap(String name) {
    return named(ConfigMap.class, pass.name().namespace(), name);
  }

  /** By this reference {@code clusterctl move} takes the Secret along. */
  void attach(Secret secret, HasMetadata identity) {
    if (secret.hasOwnerReferenceFor(identity)) {
      return;
    }
    var owned = new SecretBuilder(secret).build();
    owned.addOwnerReference(identity);
    // Its metadata holds the resourceVersion, so no other owner can be lost.
    record Patch(ObjectMeta metadata) {}
    var patch = new Patch(owned.getMetadata());
    var target = caches.connection().client().resource(owned);
    // Some hubs let only those set an owner who may delete. No cluster should wait for that.
    ApiFailures.unlessRefused(() -> TypedClient.mergePatch(target, patch), 403);
  }

  private static ClusterOwnership.OwningCluster toOwner(GenericKubernetesResource cluster) {
    var stated = cluster.getAdditionalProperties().getOrDefault("spec", Map.of());
    var spec = Json.view(stated, ClusterSpec.class);
    return new ClusterOwnership.OwningCluster(
        Api.labelsOf(cluster),
        spec.paused(),
        Optional.ofNullable(spec.controlPlaneRef())
            .filter(ref -> HasMetadata.getKind(ROSAControlPlane.class).equals(ref.getKind()))
            .map(ObjectReference::getName));
  }

  private <T extends HasMetadata> Optional<T> named(
      Class<T> type, @Nullable String namespace, String name) {
    // Anything else could add to the selector, and names no object.
    if (!Names.isDnsSubdomain(name)) {
      return Optional.empty();
    }
    var query = ListQuery.of(type).in(namespace).fields("metadata.name=" + name);
    return pass.read(pass.cache(type, query), ObjectName.of(namespace, name));
  }

  private ObjectName here(String name) {
    return new ObjectName(pass.name().namespace(), name);
  }
}
