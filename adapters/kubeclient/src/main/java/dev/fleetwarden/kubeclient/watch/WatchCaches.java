package dev.fleetwarden.kubeclient.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.application.runtime.WorkQueue;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The hub's caches: one for each query, however many controllers read it, started on first use.
 * That of a kind stays open. That of one fleet's Secrets, of one object, or of a version that may
 * be replaced, is held by its readers, and is closed soon after the last has let go.
 */
public final class WatchCaches implements AutoCloseable {
  // A controller lets go as each pass begins, and mostly takes hold again at once.
  private static final Duration LINGER = Duration.ofSeconds(10);

  private final KubeConnection hub;
  private final Duration linger;
  private final List<String> namespaces;
  private final Map<Key, Shared> started = new HashMap<>();
  private final Map<Object, Set<Key>> held = new HashMap<>();
  private final WorkQueue<Key> unread = new WorkQueue<>("unread caches", this::closeIfUnread);
  private final Optional<String> excluded;
  private boolean closed;

  private record Key(Class<?> type, List<ListQuery> queries) {}

  private static final class Shared {
    final WatchCache<?> cache;
    int holders;
    long releasedAt;

    Shared(WatchCache<?> cache) {
      this.cache = cache;
    }
  }

  /** With no namespaces, the caches cover the whole hub. */
  public WatchCaches(KubeConnection hub, Collection<String> namespaces) {
    this(hub, namespaces, Optional.empty());
  }

  /** {@code excluded} is a namespace that is no fleet, even when all the others are. */
  public WatchCaches(KubeConnection hub, Collection<String> namespaces, Optional<String> excluded) {
    this(hub, namespaces, excluded, LINGER);
  }

  WatchCaches(
      KubeConnection hub,
      Collection<String> namespaces,
      Optional<String> excluded,
      Duration linger) {
    this.linger = linger;
    this.excluded = excluded;
    this.hub = hub;
    this.namespaces = namespaces.stream().distinct().toList();
  }

  public KubeConnection connection() {
    return hub;
  }

  public <T extends HasMetadata> WatchCache<T> of(Class<T> type) {
    return hold(this, type, scoped(ApiResource.of(type)));
  }

  public WatchCache<GenericKubernetesResource> of(ApiResource resource) {
    return hold(this, resource);
  }

  /** Open until the holder {@linkplain #release lets go}. */
  public WatchCache<GenericKubernetesResource> hold(Object holder, ApiResource resource) {
    return hold(holder, GenericKubernetesResource.class, scoped(resource));
  }

  /** Exactly what the query finds, whether or not its namespace is a fleet. */
  public <T extends HasMetadata> WatchCache<T> of(Class<T> type, ListQuery query) {
    return hold(this, type, List.of(query));
  }

  /** For one look, since it stays open only while a {@link DependencyTracker} holds it. */
  public WatchCache<Secret> secrets(FleetName fleet) {
    var glance = new Object();
    var cache = holdSecrets(glance, fleet);
    release(glance);
    return cache;
  }

  /** A line for each kind that awaits its first listing. */
  public synchronized List<String> whyNotSynced() {
    return started.values().stream()
        .flatMap(shared -> shared.cache.whyNotSynced().stream())
        .distinct()
        .sorted()
        .toList();
  }

  @Override
  public synchronized void close() {
    closed = true;
    unread.close();
    started.values().forEach(shared -> shared.cache.close());
  }

  /** One fleet's Secrets, less Helm's large records of its releases. */
  WatchCache<Secret> holdSecrets(Object holder, FleetName fleet) {
    var query = ListQuery.of(ApiResource.SECRETS).in(fleet.value());
    return hold(holder, Secret.class, List.of(query.fields("type!=helm.sh/release.v1")));
  }

  @SuppressWarnings("unchecked") // The key holds the type.
  synchronized <T extends HasMetadata> WatchCache<T> hold(
      Object holder, Class<T> type, List<ListQuery> queries) {
    var key = new Key(type, queries);
    var shared =
        started.computeIfAbsent(key, _ -> new Shared(WatchCache.start(hub, type, queries, null)));
    if (held.computeIfAbsent(holder, _ -> new HashSet<>(2)).add(key)) {
      shared.holders++;
    }
    if (closed) {
      shared.cache.close();
    }
    return (WatchCache<T>) shared.cache;
  }

  public synchronized void release(Object holder) {
    for (var key : requireNonNullElse(held.remove(holder), Set.<Key>of())) {
      var shared = requireNonNull(started.get(key));
      if (--shared.holders == 0) {
        shared.releasedAt = System.nanoTime();
        unread.addWithin(key, linger);
      }
    }
  }

  private synchronized Next closeIfUnread(Key key) {
    var shared = started.get(key);
    if (shared == null || shared.holders > 0) {
      return Next.REST;
    }
    var left = linger.minusNanos(System.nanoTime() - shared.releasedAt);
    if (left.isPositive()) {
      return Next.after(left);
    }
    started.remove(key);
    shared.cache.close();
    return Next.REST;
  }

  private List<ListQuery> scoped(ApiResource resource) {
    var everywhere = ListQuery.of(resource);
    if (!resource.namespaced()) {
      return List.of(everywhere);
    }
    return namespaces.isEmpty()
        ? List.of(
            excluded
                .map(name -> everywhere.fields("metadata.namespace!=" + name))
                .orElse(everywhere))
        : namespaces.stream().map(everywhere::in).toList();
  }
}
