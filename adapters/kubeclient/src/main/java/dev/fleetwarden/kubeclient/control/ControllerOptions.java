package dev.fleetwarden.kubeclient.control;

import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.time.Backoff;
import dev.fleetwarden.kubeclient.watch.WatchCache;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a {@link Controller} watches, and how its loop runs.
 *
 * @param objects opens the kind's cache, and is asked again if that fails
 * @param rediscovery when to ask it again though it has answered, for a kind whose version may
 *     change
 * @param concurrency how many objects are reconciled at once
 */
public record ControllerOptions<R extends HasMetadata>(
    String kind,
    Function<WatchCaches, WatchCache<R>> objects,
    Next rediscovery,
    Optional<String> finalizer,
    Backoff backoff,
    int concurrency) {

  public static <R extends HasMetadata> ControllerOptions<R> of(Class<R> type) {
    return of(HasMetadata.getKind(type), caches -> caches.of(type));
  }

  public static <R extends HasMetadata> ControllerOptions<R> of(
      String kind, Function<WatchCaches, WatchCache<R>> objects) {
    return new ControllerOptions<>(
        kind, objects, Next.REST, Optional.empty(), Backoff.STANDARD, Integer.MAX_VALUE);
  }

  public ControllerOptions<R> withRediscovery(Duration interval) {
    return new ControllerOptions<>(
        kind, objects, Next.after(interval), finalizer, backoff, concurrency);
  }

  public ControllerOptions<R> withFinalizer(String name) {
    return new ControllerOptions<>(
        kind, objects, rediscovery, Optional.of(name), backoff, concurrency);
  }

  public ControllerOptions<R> withBackoff(Backoff other) {
    return new ControllerOptions<>(kind, objects, rediscovery, finalizer, other, concurrency);
  }

  public ControllerOptions<R> withConcurrency(int limit) {
    return new ControllerOptions<>(kind, objects, rediscovery, finalizer, backoff, limit);
  }
}
