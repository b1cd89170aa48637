package dev.fleetwarden.member.delivery;

import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.delivery.Listing;
import dev.fleetwarden.domain.delivery.LiveObject;
import dev.fleetwarden.domain.delivery.ResourceKind;
import dev.fleetwarden.domain.fleet.Backoff;
import dev.fleetwarden.kubeclient.ApiResource;
import dev.fleetwarden.kubeclient.KubeConnection;
import dev.fleetwarden.kubeclient.ListQuery;
import dev.fleetwarden.kubeclient.ListWatch;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One kind on one member: where it is served, and the watch on it there. */
final class KindWatch implements AutoCloseable {
  // Discovery trails a CRD's change by a moment, and nothing announces that it has caught up.
  private static final int LOOKS_AFTER_NEWS = 6;
  private static final Backoff BETWEEN_LOOKS =
      new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));

  private final ResourceKind kind;
  private final KubeConnection connection;
  private final Discovery discovery;
  private final Consumer<ResourceKind> onChange;
  private final Consumer<KindWatch> askForDiscovery;
  private final AtomicInteger looksLeft = new AtomicInteger();
  private volatile Listing unwatched = Listing.PENDING;
  private volatile @Nullable ObjectCache cache;
  private @Nullable ListWatch<LiveObject> watch;
  private boolean closed;
  private volatile boolean looked;

  KindWatch(
      ResourceKind kind,
      KubeConnection connection,
      Discovery discovery,
      Consumer<ResourceKind> onChange,
      Consumer<KindWatch> askForDiscovery) {
    this.kind = kind;
    this.connection = connection;
    this.discovery = discovery;
    this.onChange = onChange;
    this.askForDiscovery = askForDiscovery;
  }

  Listing listing() {
    var current = cache;
    return current == null ? unwatched : current.listing();
  }

  @Nullable ObjectCache cache() {
    return cache;
  }

  /** Something says that the kind may have come, gone or moved. */
  void expectNews() {
    looksLeft.set(LOOKS_AFTER_NEWS);
    askForDiscovery.accept(this);
  }

  Next discover() {
    int left = looksLeft.getAndUpdate(looks -> Math.max(0, looks - 1));
    if (left > 0) {
      discovery.forget(kind.group());
    }
    try {
      var found = discovery.find(kind);
      serveAt(found);
      if (!looked && found.isEmpty() && Discovery.mayBeCustom(kind)) {
        // Its CRD, or its server, may have come just before this watch could hear of it.
        expectNews();
      }
      looked = true;
    } catch (KubernetesClientException e) {
      unwatched = new Listing.Unreadable(ObjectCache.unreadable("discover " + kind, e));
      onChange.accept(kind);
      return Next.RETRY;
    }
    return left > 1 ? Next.after(BETWEEN_LOOKS.after(LOOKS_AFTER_NEWS - left + 1)) : Next.REST;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (watch != null) {
      watch.close();
    }
  }

  private synchronized void serveAt(Optional<ApiResource> resource) {
    var current = cache;
    if (closed || (current != null && resource.equals(Optional.of(current.resource())))) {
      return;
    }
    if (watch != null) {
      watch.close();
    }
    if (resource.isEmpty()) {
      unwatched = Listing.NOT_SERVED;
      cache = null;
    } else {
      var fresh =
          new ObjectCache(kind, resource.get(), onChange) {
            @Override
            public void interrupted(KubernetesClientException cause) {
              super.interrupted(cause);
              if (cause.getCode() == 404) {
                expectNews();
              }
            }
          };
      cache = fresh;
      watch =
          ListWatch.start(
              connection,
              ListQuery.of(resource.get()),
              object -> ObjectCodec.decode(kind, object),
              fresh);
    }
    onChange.accept(kind);
  }

  @Override
  public String toString() {
    return kind + " at " + connection.access().server();
  }
}
