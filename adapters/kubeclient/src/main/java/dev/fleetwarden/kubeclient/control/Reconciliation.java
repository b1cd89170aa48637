package dev.fleetwarden.kubeclient.control;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.resource.MergePatch;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.DependencyTracker;
import dev.fleetwarden.kubeclient.watch.ListQuery;
import dev.fleetwarden.kubeclient.watch.WatchCache;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.CustomResource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a {@link Controller} over one object. A change of anything that is read here brings
 * another pass, and each write is at once part of {@link #object} and of the cache.
 */
public final class Reconciliation<R extends HasMetadata> {
  private final Controller<R> controller;
  private final Optional<String> finalizer;
  private final DependencyTracker<ObjectName> dependencies;
  private final KubeConnection hub;
  private final ApiResource resource;
  private final ObjectName name;
  private volatile R object;
  private boolean released;

  Reconciliation(
      Controller<R> controller,
      Optional<String> finalizer,
      DependencyTracker<ObjectName> dependencies,
      R object) {
    this.controller = controller;
    this.finalizer = finalizer;
    this.dependencies = dependencies;
    this.hub = controller.caches.connection();
    this.resource = controller.objects().resource();
    this.name = ObjectName.of(object);
    this.object = object;
  }

  public ObjectName name() {
    return name;
  }

  public R object() {
    return object;
  }

  /** Waits for the cache's first listing. A change of status alone brings no pass. */
  public <T extends HasMetadata> Optional<T> read(WatchCache<T> cache, ObjectName other) {
    return dependencies.read(name, cache, other);
  }

  public <T extends HasMetadata> Optional<T> readWithStatus(WatchCache<T> cache, ObjectName other) {
    return dependencies.readWithStatus(name, cache, other);
  }

  /** A Secret of the object's own fleet. */
  public Optional<Secret> secret(String secretName) {
    return read(secrets(), new ObjectName(name.namespace(), secretName));
  }

  /**
   * The Secrets of the object's own fleet, which are watched for as long as passes ask for them.
   */
  public WatchCache<Secret> secrets() {
    return dependencies.secrets(name, new FleetName(name.namespace()));
  }

  /** What the query finds, which is watched for as long as passes ask for it. */
  public <T extends HasMetadata> WatchCache<T> cache(Class<T> type, ListQuery query) {
    return dependencies.cache(name, type, query);
  }

  public boolean hasFinalizer() {
    return !released && finalizer.filter(object::hasFinalizer).isPresent();
  }

  /** Fails with a conflict if the object has changed since the pass began. */
  public void addFinalizer() {
    if (!hasFinalizer()) {
      keep(
          hub.send(finalizers(Stream.concat(object.getFinalizers().stream(), finalizer.stream()))));
    }
  }

  /** Does nothing if the finalizer, or the object, is already gone. */
  public void removeFinalizer() {
    if (hasFinalizer()) {
      var ours = finalizer.orElseThrow();
      hub.find(finalizers(object.getFinalizers().stream().filter(other -> !other.equals(ours))));
    }
    released = true;
  }

  /**
   * Replaces the status whole, so that a field which is no longer set disappears, and says whether
   * it differed. An edit of the spec meanwhile is no conflict, but a new object of the same name
   * refuses the write.
   */
  public boolean writeStatus(Object status) {
    var before = object;
    if (before instanceof CustomResource<?, ?> custom && status.equals(custom.getStatus())) {
      return false;
    }
    var patch =
        List.of(
            Map.of("op", "test", "path", "/metadata/uid", "value", before.getMetadata().getUid()),
            Map.of("op", "add", "path", "/status", "value", Json.tree(status)));
    keep(
        hub.send(
            ApiRequest.jsonPatch(
                resource.pathOf(before, "status"), Json.MAPPER.valueToTree(patch))));
    controller.statusWritten(before, object);
    return true;
  }

  /** A merge patch of the object, or of a subresource such as a status that others write too. */
  public void patch(Record patch, String... subresource) {
    keep(hub.send(mergePatch(patch, subresource)));
  }

  /** Writes those of the annotations that differ. An empty value stands for none. */
  public void annotate(Map<String, String> wanted) {
    var held = requireNonNullElse(object.getMetadata().getAnnotations(), Map.<String, String>of());
    var changes = new HashMap<String, @Nullable String>();
    wanted.forEach(
        (key, value) -> {
          if (!held.getOrDefault(key, "").equals(value)) {
            changes.put(key, value.isEmpty() ? null : value);
          }
        });
    if (!changes.isEmpty()) {
      patch(new MergePatch(new MergePatch.Metadata(null, changes, null), null, null));
    }
  }

  private ApiRequest finalizers(Stream<String> all) {
    return mergePatch(MergePatch.ofFinalizers(object, all));
  }

  private ApiRequest mergePatch(Record patch, String... subresource) {
    return ApiRequest.mergePatch(
        resource.pathOf(object, subresource), Json.MAPPER.valueToTree(patch));
  }

  @SuppressWarnings("unchecked") // An object's class is a class of its own type.
  private void keep(JsonNode answer) {
    var stored = (R) Json.convert(answer, object.getClass());
    object = stored;
    controller.objects().wrote(stored);
  }
}
