package dev.fleetwarden.architecture.broken.hub;

import dev.fleetwarden.application.runtime.WorkQueue;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.List;

public final class OwnLoopController {
  public WorkQueue<ObjectName> queue;
  public KubernetesClient client;

  public void patchByHand(Resource<?> target) {
    target.patch("{}");
  }

  public ApiRequest request() {
    return ApiRequest.get(List.of("version"));
  }
}
