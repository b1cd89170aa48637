package dev.fleetwarden.kubeclient.control;

import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.application.runtime.WorkQueue;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.lifecycle.Finalization;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.watch.DependencyTracker;
import dev.fleetwarden.kubeclient.watch.WatchCache;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one loop of every hub kind. It owns the queue, cache sync, dependencies, the finalizer,
 * teardown, status and retry. A subclass maps its kind to a use case, and lets a failed call to the
 * hub be thrown.
 */
public abstract class Controller<R extends HasMetadata> implements Service {
  private static final Logger LOG = LoggerFactory.getLogger(Controller.class);
  private static final Duration AFTER_CONFLICT = Duration.ofMillis(200);

  /** A deletion that is blocked must still give way if the CRD or the namespace follows. */
  private static final Duration WHILE_BLOCKED = Duration.ofSeconds(15);

  protected final WatchCaches caches;
  private final ControllerOptions<R> options;
  private final WorkQueue<String> discovery = new WorkQueue<>("discovery", _ -> discover());
  private final WorkQueue<ObjectName> queue;
  private final DependencyTracker<ObjectName> dependencies;
  private final StatusWriter<R> statuses;
  private final Semaphore running;
  private final Set<ObjectName> conflicted = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Void> synced = new CompletableFuture<>();
  private volatile @Nullable WatchCache<R> objects;
  private volatile boolean begun;

  protected Controller(WatchCaches caches, ControllerOptions<R> options) {
    this.caches = caches;
    this.options = options;
    queue = new WorkQueue<>(options.kind(), options.backoff(), this::attempt);
    dependencies = new DependencyTracker<>(caches, queue::add);
    statuses = new StatusWriter<>(caches.connection(), this);
    running = new Semaphore(options.concurrency());
  }

  /** Brings about what an object that is not being deleted asks for. */
  protected abstract Next reconcile(Reconciliation<R> pass);

  /**
   * The same for one that is being deleted. With a finalizer, it is called while there is something
   * to clean up, and ends that by {@link Reconciliation#removeFinalizer}.
   */
  protected Next reconcileDeletion(Reconciliation<R> pass) {
    forget(pass.name());
    return Next.REST;
  }

  /**
   * Lets a deleted object go without its clean-up. An override tells what stays, and calls this.
   */
  protected void abandon(Reconciliation<R> pass) {
    pass.removeFinalizer();
  }

  /** The object is gone, or no longer ours. This may be said more than once. */
  protected void forget(ObjectName name) {}

  /** What must have happened before the first pass, such as {@link WatchCache#synced}. */
  protected List<Future<?>> prerequisites() {
    return List.of();
  }

  /** Runs once, between the prerequisites and the first pass. */
  protected void beforeFirstPass() {}

  /** Hears of each change of the kind, in order, and says whether it calls for a pass. */
  protected boolean changed(@Nullable R before, @Nullable R after) {
    return true;
  }

  /** For {@link #changed}: whether more changed than the status or the finalizers. */
  protected static boolean isEdit(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    return DependencyTracker.isEdit(before, after);
  }

  /** Caches whose objects call for a pass of their name, even if this kind has none of it. */
  protected List<WatchCache<?>> namesakes() {
    return List.of();
  }

  /** An object that is another instance's is never touched, not even in a teardown. */
  protected boolean isOurs(R object) {
    return true;
  }

  /** Whether a person has asked for a deleted object to go without its clean-up. */
  protected boolean isForced(R object) {
    return false;
  }

  /** Whether the object's CRD or namespace is terminating or gone. Reads are uncached. */
  protected boolean isTeardown(R object) {
    var namespace = object.getMetadata().getNamespace();
    return isGoing(objects().resource())
        || (namespace != null
            && caches.connection().isTerminatingOrGone(ApiResource.NAMESPACES, namespace));
  }

  /** Whether a custom kind's CRD is terminating or gone. */
  protected final boolean isGoing(ApiResource kind) {
    return caches.connection().isTerminatingOrGone(ApiResource.CRDS, kind.qualifiedName());
  }

  /** The status that {@link #report} writes, or nothing while there is nothing to say. */
  protected Optional<?> status(R object) {
    return Optional.empty();
  }

  /** Hears of each write of a status, for the events that it calls for. */
  protected void statusWritten(R before, R after) {}

  /** Asks for a pass, because of something that no pass has read from a cache. */
  protected final void wake(ObjectName name) {
    if (begun) {
      queue.add(name);
    }
  }

  /** Has the {@link #status} brought up to date. A delay lets a passing state pass unwritten. */
  protected final void report(ObjectName name, Duration within) {
    statuses.wake(name, within);
  }

  protected final WatchCache<R> objects() {
    var known = objects;
    if (known == null) {
      known = options.objects().apply(caches);
      objects = known;
    }
    return known;
  }

  /** Done when {@link #changed} has heard of every object that was there at the start. */
  public final Future<?> synced() {
    return synced;
  }

  @Override
  public final void start() {
    discovery.add(options.kind());
  }

  @Override
  public boolean isReady() {
    return synced.isDone();
  }

  /** A subclass that has more to close calls this first. */
  @Override
  public void close() {
    discovery.close();
    queue.close();
    statuses.close();
  }

  final Reconciliation<R> passOver(R object) {
    return new Reconciliation<>(this, options.finalizer(), dependencies, object);
  }

  private Next discover() {
    try {
      if (begun) {
        moveTo(options.objects().apply(caches));
      } else {
        begin();
      }
      return options.rediscovery();
    } catch (KubernetesClientException e) {
      LOG.warn("Waiting for the hub to serve {}: {}", options.kind(), ApiFailures.message(e));
      return Next.RETRY;
    } catch (InterruptedException _) {
      return Next.REST;
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  private void begin() throws InterruptedException, ExecutionException {
    var cache = objects();
    for (var prerequisite : prerequisites()) {
      prerequisite.get();
    }
    beforeFirstPass();
    begun = true;
    listenTo(cache);
    namesakes().forEach(other -> other.onKey(queue::add));
    cache.onSynced(() -> synced.complete(null));
  }

  private void moveTo(WatchCache<R> cache) {
    var former = objects();
    if (cache != former) {
      LOG.info("Now reading {} at {}", options.kind(), cache.resource().apiVersion());
      objects = cache;
      listenTo(cache);
      // Some may have gone since the former version was last served.
      former.keys().forEach(queue::add);
    }
  }

  private void listenTo(WatchCache<R> cache) {
    cache.onChange(
        (before, after) -> {
          if (changed(before, after)) {
            queue.add(ObjectName.ofEither(before, after));
          }
        });
  }

  private Next attempt(ObjectName name) {
    running.acquireUninterruptibly();
    boolean conflictedBefore = conflicted.remove(name);
    try {
      dependencies.forget(name);
      return run(name);
    } catch (KubernetesClientException e) {
      if (ApiFailures.classify(e) instanceof Failure.Stale) {
        // The cache is about to catch up. If it does not, back off as from any other failure.
        conflicted.add(name);
        return conflictedBefore ? Next.RETRY : Next.after(AFTER_CONFLICT);
      }
      if (!caches.connection().isClosed()) {
        LOG.warn("Cannot reconcile {} {}: {}", options.kind(), name, ApiFailures.message(e));
      }
      return Next.RETRY;
    } finally {
      running.release();
    }
  }

  private Next run(ObjectName name) {
    var object = objects().get(name).filter(this::isOurs).orElse(null);
    if (object == null) {
      forget(name);
      return Next.REST;
    }
    var pass = passOver(object);
    if (!object.isMarkedForDeletion()) {
      return reconcile(pass);
    }
    if (options.finalizer().isEmpty()) {
      return reconcileDeletion(pass);
    }
    switch (Finalization.of(pass.hasFinalizer(), isForced(object), () -> isTeardown(object))) {
      case NONE -> {}
      case ABANDON -> abandon(pass);
      case CLEAN_UP -> {
        var next = reconcileDeletion(pass);
        if (pass.hasFinalizer()) {
          return next instanceof Next.Rest ? Next.after(WHILE_BLOCKED) : next;
        }
      }
    }
    forget(name);
    return Next.REST;
  }
}
