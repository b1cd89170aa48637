package dev.fleetwarden.hub.request;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.fleet.ClusterId;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Which cluster the hub is, asked once. Throws {@link Unavailable} until it has said. */
public final class HubCluster implements Supplier<ClusterId> {
  private final KubeConnection hub;
  private volatile @Nullable ClusterId known;

  public HubCluster(KubeConnection hub) {
    this.hub = hub;
  }

  @Override
  public ClusterId get() {
    var id = known;
    if (id == null) {
      try {
        var uid =
            hub.client().metadata(ApiResource.NAMESPACES, "kube-system").map(ObjectMeta::getUid);
        id = new ClusterId(uid.orElse(""));
        known = id;
      } catch (KubernetesClientException e) {
        throw new Unavailable(
            "Cannot read the hub's namespace kube-system: " + ApiFailures.message(e), e);
      }
    }
    return id;
  }
}
