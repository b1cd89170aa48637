package dev.fleetwarden.application.access;

import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.application.runtime.WorkQueue;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/**
 * The requests that are open through the gateway. It bounds each user's, and cuts a watch, a log or
 * a shell within a second of its owner losing the right to it.
 */
public final class OpenStreams implements Service {
  /** Room for a program that watches every kind on a few members. */
  public static final int PER_USER = 500;

  private static final Duration PERIOD = Duration.ofMillis(250);
  private static final String SWEEP = "open-streams";

  private final Set<Registration> open = ConcurrentHashMap.newKeySet();
  private final Map<String, Integer> counts = new HashMap<>();
  private final WorkQueue<String> sweeps = new WorkQueue<>(SWEEP, _ -> sweep());
  private final WorkQueue<Registration> checks = new WorkQueue<>("open-stream", this::check);

  /** With no stream open, nothing runs. Until the start, nothing does either. */
  private boolean resting;

  @Override
  public void start() {
    sweeps.add(SWEEP);
  }

  /**
   * Runs {@code cut} once {@code allowed} is false or unknowable, unless closed before. Empty if
   * the user has {@link #PER_USER} streams already.
   */
  public synchronized Optional<Registration> keepWhile(
      String user, BooleanSupplier allowed, Runnable cut) {
    if (counts.getOrDefault(user, 0) >= PER_USER) {
      return Optional.empty();
    }
    counts.merge(user, 1, Integer::sum);
    var stream = new Registration(user, allowed, cut);
    open.add(stream);
    if (resting) {
      resting = false;
      sweeps.addWithin(SWEEP, PERIOD);
    }
    return Optional.of(stream);
  }

  /** For news that may end streams. A timer's checks would queue behind a large fleet's writes. */
  public void checkNow() {
    open.forEach(checks::add);
  }

  private Next sweep() {
    synchronized (this) {
      resting = open.isEmpty();
      if (resting) {
        return Next.REST;
      }
    }
    checkNow();
    return Next.after(PERIOD);
  }

  private Next check(Registration stream) {
    if (!stream.holds() && remove(stream)) {
      stream.cut.run();
    }
    return Next.REST;
  }

  private synchronized boolean remove(Registration stream) {
    if (!open.remove(stream)) {
      return false;
    }
    counts.computeIfPresent(stream.user, (_, count) -> count == 1 ? null : count - 1);
    return true;
  }

  @Override
  public void close() {
    sweeps.close();
    checks.close();
    open.forEach(stream -> stream.cut.run());
  }

  /** One stream's place on the list. */
  public final class Registration implements AutoCloseable {
    private final String user;
    private final BooleanSupplier allowed;
    private final Runnable cut;

    private Registration(String user, BooleanSupplier allowed, Runnable cut) {
      this.user = user;
      this.allowed = allowed;
      this.cut = cut;
    }

    private boolean holds() {
      try {
        return allowed.getAsBoolean();
      } catch (Unavailable _) {
        return false;
      }
    }

    @Override
    public void close() {
      remove(this);
    }
  }
}
