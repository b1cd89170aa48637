package dev.fleetwarden.kubeclient;

import io.fabric8.kubernetes.api.model.HasMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Tells the deletion of one object from that of its whole CRD or namespace, which Kubernetes
 * carries out object by object. Reads are uncached, and one that fails throws.
 */
public final class Teardown {
  private Teardown() {}

  /** Whether the object's CRD or namespace is terminating or gone. */
  public static boolean isUnderWay(KubeConnection hub, HasMetadata object) {
    return isUnderWay(hub, ApiResource.of(object.getClass()), object.getMetadata().getNamespace());
  }

  public static boolean isUnderWay(
      KubeConnection hub, ApiResource customKind, @Nullable String namespace) {
    return isGoing(hub, ApiResource.CRDS, customKind.qualifiedName())
        || (namespace != null && isUnderWay(hub, namespace));
  }

  /** Whether the namespace is terminating or gone. */
  static boolean isUnderWay(KubeConnection hub, String namespace) {
    return isGoing(hub, ApiResource.NAMESPACES, namespace);
  }

  private static boolean isGoing(KubeConnection hub, ApiResource resource, String name) {
    return hub.find(ApiRequest.get(resource.object(null, name)).metadataOnly())
        .map(object -> object.path("metadata").hasNonNull("deletionTimestamp"))
        .orElse(true);
  }
}
