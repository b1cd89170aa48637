package dev.fleetwarden.hub.access;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.ListQuery;
import dev.fleetwarden.kubeclient.watch.Lister;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The Secrets of one type in the system namespace, read and written uncached.
 *
 * @param reader gives nothing for a Secret that does not count
 */
record SystemSecrets<T>(
    KubeConnection hub, String namespace, String type, Function<Secret, Optional<T>> reader) {
  ListQuery query() {
    return ListQuery.of(ApiResource.SECRETS).in(namespace).fields("type=" + type);
  }

  Optional<T> find(String name) {
    return ask(() -> get(name)).flatMap(reader);
  }

  List<T> all() {
    var read = ask(() -> Lister.matching(hub, Secret.class, query()));
    return read.stream().map(reader).flatMap(Optional::stream).toList();
  }

  void create(Secret secret) {
    ask(() -> secrets().resource(secret).create());
  }

  /**
   * Does nothing, and says so, unless the hub still holds {@code basis}. A Secret that does not
   * count is as good as none.
   */
  boolean replace(Optional<T> basis, Secret next) {
    var found = ask(() -> get(next.getMetadata().getName()));
    return found.flatMap(reader).equals(basis)
        && ask(
            () ->
                found
                    .map(stored -> update(stored.edit().withData(next.getData()).build()))
                    .orElseGet(() -> createFirst(next)));
  }

  /** True for the one caller that deleted it. */
  boolean delete(String name) {
    return ask(() -> hub.client().delete(ObjectName.named(new Secret(), namespace, name)));
  }

  private Optional<Secret> get(String name) {
    return hub.client().get(Secret.class, namespace, name);
  }

  private boolean createFirst(Secret secret) {
    return ApiFailures.unlessRefused(() -> secrets().resource(secret).create(), 409).isPresent();
  }

  private boolean update(Secret edited) {
    var target = secrets().resource(edited);
    return ApiFailures.unlessRefused(
            () -> ApiFailures.unlessAbsent(target::update).isPresent(), 409)
        .orElse(false);
  }

  private NonNamespaceOperation<Secret, ?, Resource<Secret>> secrets() {
    return hub.client().resources(Secret.class).inNamespace(namespace);
  }

  private <R> R ask(Supplier<R> call) {
    try {
      return call.get();
    } catch (KubernetesClientException e) {
      throw new Unavailable(
          "Cannot reach the sign-ins in the hub's namespace %s: %s"
              .formatted(namespace, ApiFailures.message(e)),
          e);
    }
  }
}
