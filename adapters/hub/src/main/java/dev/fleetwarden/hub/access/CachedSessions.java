package dev.fleetwarden.hub.access;

import dev.fleetwarden.application.access.signin.SessionStore;
import dev.fleetwarden.application.runtime.BoundedWait;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.application.runtime.PeriodicService;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.domain.access.signin.TokenName;
import dev.fleetwarden.kubeclient.watch.WatchCache;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sign-ins from memory, kept current by a watch, so that a request costs the hub nothing. */
public final class CachedSessions extends PeriodicService implements SessionStore {
  /** How long sign-ins are honoured while a sign-out could go unseen. */
  private static final Duration BLIND_LIMIT = Duration.ofSeconds(10);

  private static final BoundedWait ECHO =
      new BoundedWait(Duration.ofMillis(5), Duration.ofSeconds(2));

  private final WatchCaches caches;
  private final HubSessions hub;
  private final InstantSource clock;
  private final Map<TokenName, Session> sessions = new ConcurrentHashMap<>();

  /** Made-up tokens must not turn into a flood of calls to the hub. */
  private final Semaphore lookups = new Semaphore(2, true);

  private volatile @Nullable WatchCache<Secret> cache;
  private volatile boolean listed;
  private volatile Instant lastInStep = Instant.EPOCH;

  public CachedSessions(WatchCaches caches, String namespace, InstantSource clock) {
    super("sessions");
    this.caches = caches;
    this.clock = clock;
    hub = new HubSessions(caches.connection().unfenced(), namespace);
  }

  @Override
  public Optional<Session> find(TokenName name) {
    var known = isCurrent() ? sessions.get(name) : null;
    // Another replica may have issued it a moment ago.
    return known != null ? Optional.of(known) : lookUp(name);
  }

  @Override
  public List<Session> all() {
    return isCurrent() ? List.copyOf(sessions.values()) : hub.all();
  }

  @Override
  public void add(Session session) {
    hub.add(session);
    awaitEcho(() -> sessions.containsKey(session.name()));
  }

  @Override
  public boolean replace(Session basis, Session next) {
    boolean replaced = hub.replace(basis, next);
    awaitEcho(() -> !basis.equals(sessions.get(basis.name())));
    return replaced;
  }

  @Override
  public void remove(TokenName name) {
    hub.remove(name);
    awaitEcho(() -> !sessions.containsKey(name));
  }

  private Optional<Session> lookUp(TokenName name) {
    try {
      if (!lookups.tryAcquire(2, TimeUnit.SECONDS)) {
        throw new Unavailable("The hub is slow to say whose token this is; try again");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Unavailable("The hub is stopping", e);
    }
    try {
      return hub.find(name);
    } finally {
      lookups.release();
    }
  }

  /** Lets the watch report our own write, so that the caller's next request sees it. */
  private void awaitEcho(BooleanSupplier heard) {
    ECHO.until(() -> !isInStep() || heard.getAsBoolean());
  }

  private boolean isInStep() {
    var watched = cache;
    return listed && watched != null && watched.fault().isEmpty();
  }

  private boolean isCurrent() {
    return isInStep() || clock.instant().isBefore(lastInStep.plus(BLIND_LIMIT));
  }

  /** Notes the time while the watch stands, as nothing says when a broken one last did. */
  @Override
  protected Next run() {
    if (isInStep()) {
      lastInStep = clock.instant();
    }
    return Next.after(Duration.ofSeconds(1));
  }

  private void changed(@Nullable Secret before, @Nullable Secret after) {
    var now = Optional.ofNullable(after).flatMap(SignInSecrets::session);
    if (now.isPresent()) {
      sessions.put(now.get().name(), now.get());
    } else if (before != null) {
      SignInSecrets.session(before).ifPresent(ended -> sessions.remove(ended.name()));
    }
  }

  /** Done once every sign-in has been listed. */
  public Future<?> synced() {
    return cache().synced();
  }

  /**
   * After the start, tells of each user whose sign-in begins or is confirmed. It must not block.
   */
  public void onAssertion(Consumer<String> listener) {
    cache()
        .onChange(
            (_, after) ->
                Optional.ofNullable(after)
                    .flatMap(SignInSecrets::session)
                    .ifPresent(session -> listener.accept(session.person().name())));
  }

  private WatchCache<Secret> cache() {
    return caches.of(Secret.class, hub.query());
  }

  @Override
  public void start() {
    var started = cache();
    cache = started;
    started.onChange(this::changed);
    started.onSynced(
        () -> {
          listed = true;
          super.start();
        });
  }

  @Override
  public boolean isReady() {
    return listed;
  }
}
