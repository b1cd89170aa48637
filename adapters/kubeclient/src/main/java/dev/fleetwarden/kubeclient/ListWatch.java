package dev.fleetwarden.kubeclient;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.domain.fleet.Backoff;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lists, then watches, for as long as it is open. It keeps no objects, and tells its listener of
 * everything from one virtual thread.
 */
public final class ListWatch<T> implements AutoCloseable {
  /** Hears what happens, in order. */
  public interface Listener<T> {
    /** All that there is now. Whatever was known before and is not here has been deleted. */
    void listed(List<T> items, String resourceVersion);

    void changed(T item, String resourceVersion);

    void deleted(T item, String resourceVersion);

    /** A list failed or the watch broke. Called again for each attempt that fails. */
    default void interrupted(KubernetesClientException cause) {}

    /** After an interruption: a fresh listing has been delivered, and the watch is open again. */
    default void resumed() {}

    /** The server ended the watch before its time, as when it shuts down, and it is open again. */
    default void reopened() {}
  }

  private static final Logger LOG = LoggerFactory.getLogger(ListWatch.class);
  private static final Backoff AFTER_FAULT =
      new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));
  private static final Backoff NOT_SERVED =
      new Backoff(Duration.ofMillis(200), Duration.ofSeconds(30));
  private static final long STEADY_NANOS = Duration.ofSeconds(1).toNanos();

  private final KubeConnection connection;
  private final ListQuery query;
  private final Decoder<T> decoder;
  private final Listener<T> listener;
  private final Semaphore wake = new Semaphore(0);
  private volatile @Nullable Call watching;
  private volatile boolean closed;
  private @Nullable String version;
  private @Nullable Runnable untold;
  private boolean interrupted;
  private boolean endedEarly;
  private int failures;

  private ListWatch(
      KubeConnection connection, ListQuery query, Decoder<T> decoder, Listener<T> listener) {
    this.connection = connection;
    this.query = query;
    this.decoder = decoder;
    this.listener = listener;
  }

  public static <T> ListWatch<T> start(
      KubeConnection connection, ListQuery query, Decoder<T> decoder, Listener<T> listener) {
    var watch = new ListWatch<>(connection, query, decoder, listener);
    Thread.ofVirtual().name("watch-" + query.resource().plural()).start(watch::run);
    return watch;
  }

  /** Cuts the wait before the next attempt short. */
  public void retryNow() {
    wake.release();
  }

  /** Does not wait: a call to the listener that is under way may still finish. */
  @Override
  public void close() {
    closed = true;
    // Not an interrupt: that would close the socket, which other watches share.
    var call = watching;
    if (call != null) {
      call.cancel();
    }
    wake.release();
  }

  private boolean isOpen() {
    return !closed && !connection.isClosed();
  }

  private void run() {
    while (isOpen()) {
      wake.drainPermits();
      var backoff = AFTER_FAULT;
      try {
        watch(version == null ? list() : version);
      } catch (KubernetesClientException e) {
        version = null;
        backoff = e.getCode() == 404 ? NOT_SERVED : AFTER_FAULT;
        if (e.getCode() != 410) {
          interrupt(e);
        }
      } catch (IOException e) {
        interrupt(ApiFailures.unanswered(e));
      } catch (RuntimeException | StackOverflowError e) {
        if (failures == 0) {
          LOG.error("The watcher of {} failed; listing again", query.resource().plural(), e);
        }
        interrupt(ApiFailures.unanswered(new IOException("cannot read the server's answer", e)));
      }
      pause(backoff);
    }
  }

  private String list() {
    var listing = Lister.read(connection, query, decoder);
    untold = () -> listener.listed(listing.items(), listing.resourceVersion());
    // After a fault it waits for the watch to open, or one that is always refused would flap.
    if (!interrupted) {
      tellListing();
    }
    version = listing.resourceVersion();
    return listing.resourceVersion();
  }

  private void tellListing() {
    var telling = untold;
    untold = null;
    if (telling != null && isOpen()) {
      telling.run();
    }
  }

  private void watch(String from) throws IOException {
    // Of different lengths, so that a fleet's watches do not all renew at once.
    var length = Duration.ofMinutes(30).plusSeconds(ThreadLocalRandom.current().nextInt(1800));
    var call = connection.call(query.watchRequest(from, length));
    watching = call;
    if (!isOpen()) {
      return;
    }
    try (var response = KubeConnection.execute(call)) {
      long opened = System.nanoTime();
      try {
        tellListing();
        if (interrupted) {
          interrupted = false;
          listener.resumed();
        } else if (endedEarly) {
          listener.reopened();
        }
        var source = response.body().source();
        while (!source.exhausted() && isOpen()) {
          deliver(nextEvent(source));
        }
      } finally {
        endedEarly = System.nanoTime() - opened < length.minusSeconds(15).toNanos();
        if (System.nanoTime() - opened > STEADY_NANOS) {
          failures = 0;
        }
      }
    }
  }

  /** Whole lines, so that an idle watch holds no parser and no character is ever split. */
  private static JsonNode nextEvent(BufferedSource source) throws IOException {
    long end = source.indexOf((byte) '\n', 0, KubeConnection.LARGEST_ANSWER);
    if (end < 0) {
      throw new IOException("the watch ended within an event");
    }
    return Json.parse(source.readByteArray(end + 1));
  }

  private void deliver(JsonNode event) throws IOException {
    if (event.isMissingNode()) {
      return;
    }
    if (!(event.get("object") instanceof ObjectNode object)) {
      throw new IOException("the server's answer is not a Kubernetes watch");
    }
    var at = object.path("metadata").path("resourceVersion").asText();
    switch (event.path("type").asText()) {
      case "ADDED", "MODIFIED" -> listener.changed(decoder.decode(object), at);
      case "DELETED" -> listener.deleted(decoder.decode(object), at);
      case "BOOKMARK" -> {}
      default -> throw ApiFailures.answered(object.path("code").asInt(500), object);
    }
    version = at;
  }

  private void interrupt(KubernetesClientException cause) {
    version = null;
    interrupted = true;
    try {
      if (isOpen()) {
        listener.interrupted(cause);
      }
    } catch (RuntimeException e) {
      LOG.error("The watcher of {} failed", query.resource().plural(), e);
    }
  }

  /** Only the renewal of a watch that ran steadily goes without a pause. */
  private void pause(Backoff backoff) {
    boolean renewal = failures == 0 && !interrupted;
    failures++;
    if (renewal || !isOpen()) {
      return;
    }
    long millis = backoff.after(failures).toMillis();
    try {
      long jittered = ThreadLocalRandom.current().nextLong(millis / 2, millis + 1);
      if (wake.tryAcquire(jittered, TimeUnit.MILLISECONDS)) {
        failures = 1;
      }
    } catch (InterruptedException e) {
      closed = true;
    }
  }
}
