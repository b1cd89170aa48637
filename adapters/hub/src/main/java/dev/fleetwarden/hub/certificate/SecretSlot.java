package dev.fleetwarden.hub.certificate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.application.certificate.CallFailed;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.kubeclient.ApiRequest;
import dev.fleetwarden.kubeclient.ApiResource;
import dev.fleetwarden.kubeclient.Json;
import dev.fleetwarden.kubeclient.KubeConnection;
import dev.fleetwarden.kubeclient.ListQuery;
import dev.fleetwarden.kubeclient.Mirror;
import dev.fleetwarden.kubeclient.ObjectName;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One Secret by name: read from a mirror while that can be trusted, and written under its version.
 */
final class SecretSlot {
  private final KubeConnection cluster;
  private final @Nullable Mirror<Secret> mirror;
  private final ObjectName name;
  private boolean isMirrorBehind;

  SecretSlot(KubeConnection cluster, @Nullable Mirror<Secret> mirror, ObjectName name) {
    this.cluster = cluster;
    this.mirror = mirror;
    this.name = name;
  }

  /** A mirror of this Secret alone, which the caller closes. */
  static Mirror<Secret> mirrorOf(KubeConnection cluster, ObjectName name) {
    return Mirror.start(
        cluster,
        Secret.class,
        List.of(
            ListQuery.of(ApiResource.SECRETS)
                .in(name.namespace())
                .fields("metadata.name=" + name.name())));
  }

  ObjectName name() {
    return name;
  }

  Optional<Secret> read() {
    if (mirror != null && !isMirrorBehind && mirror.isSynced() && mirror.fault().isEmpty()) {
      return mirror.get(name);
    }
    return Calls.of(() -> cluster.get(Secret.class, name.namespace(), name.name()));
  }

  Secret create(ObjectNode secret) {
    secret.withObject("/metadata").put("name", name.name());
    isMirrorBehind = true;
    var made =
        Calls.create(cluster, ApiResource.SECRETS.collection(name.namespace()), secret)
            .orElseThrow(
                () -> new CallFailed(new Failure.Stale("Secret " + name + " exists already")));
    return wrote(Json.convert(made, Secret.class));
  }

  /** Gives these keys new values, in base64, and touches nothing else. */
  void update(Secret basis, Map<String, String> data) {
    var patch = Json.object();
    patch.putObject("metadata").put("resourceVersion", basis.getMetadata().getResourceVersion());
    data.forEach(patch.putObject("data")::put);
    isMirrorBehind = true;
    wrote(Calls.of(() -> cluster.send(ApiRequest.mergePatch(path(), patch), Secret.class)));
  }

  void delete(String uid) {
    isMirrorBehind = true;
    Calls.of(() -> cluster.find(ApiRequest.delete(path(), uid)));
  }

  private Secret wrote(Secret secret) {
    if (mirror != null) {
      mirror.wrote(secret);
    }
    isMirrorBehind = false;
    return secret;
  }

  private List<String> path() {
    return ApiResource.SECRETS.object(name.namespace(), name.name());
  }
}
