package dev.fleetwarden.application.delivery;

import dev.fleetwarden.application.delivery.registry.MemberLink;
import dev.fleetwarden.application.delivery.registry.WriteResult;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.Write;
import dev.fleetwarden.domain.delivery.plan.Step;
import dev.fleetwarden.domain.delivery.plan.StepPhase;
import dev.fleetwarden.domain.delivery.retry.StepHistory;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One plan being carried out on one member: phase by phase, and the steps of one phase at once. */
final class PlanRun {
  private static final System.Logger LOG = System.getLogger(PlanRun.class.getName());

  /** How long to wait for other policies' earlier phases, whose writes may hang. */
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final SyncTask task;
  private final WriteRecord.Trigger trigger;
  private final List<Step> steps;
  private final MemberLink link;
  private final Dispatcher.Observer observer;
  private final Set<ObjectKey> unfinished = ConcurrentHashMap.newKeySet();
  private final Map<ObjectKey, LiveObject> written = new ConcurrentHashMap<>();

  /** The revocations that were sent, until their results are collected. */
  private final Map<ObjectKey, List<Write>> revoking = new HashMap<>();

  private @Nullable Map<ObjectKey, Long> stepCounts;

  private List<StepHistory.Attempt> results = new ArrayList<>();
  private boolean cancelled;
  private boolean failed;
  private volatile boolean ended;

  PlanRun(SyncTask task, List<Step> steps, MemberLink link, Dispatcher.Observer observer) {
    this.task = task;
    this.trigger = task.trigger();
    this.steps = steps;
    this.link = link;
    this.observer = observer;
  }

  SyncTask task() {
    return task;
  }

  List<Step> steps() {
    return steps;
  }

  boolean hasEnded() {
    return ended;
  }

  /** The runs of a cohort go through the phases together. */
  void start(Function<StepPhase, WriteWindow> windows, Phaser cohort) {
    cohort.register();
    Thread.ofVirtual()
        .name("run")
        .start(
            () -> {
              try {
                carryOut(windows, cohort);
              } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
              } finally {
                cohort.arriveAndDeregister();
                ended = true;
                observer.wake();
              }
            });
  }

  /** Sends nothing more. What is in flight goes on. */
  synchronized void cancel() {
    cancelled = true;
  }

  synchronized boolean hasFailed() {
    return failed;
  }

  synchronized boolean isRevoking(Write write) {
    return revoking.getOrDefault(write.key(), List.of()).contains(write);
  }

  /** Whether this run's only write of the object is over, and the snapshot shows what it left. */
  boolean isDoneWith(ObjectKey key, Snapshot observed) {
    var stored = written.get(key);
    return stored != null
        && observed.find(key).map(LiveObject::version).equals(Optional.of(stored.version()))
        && stepsOf(key) == 1;
  }

  private long stepsOf(ObjectKey key) {
    if (stepCounts == null) {
      stepCounts = steps.stream().collect(Collectors.groupingBy(Step::key, Collectors.counting()));
    }
    return stepCounts.getOrDefault(key, 0L);
  }

  /** The results that have come in since the last call. */
  synchronized List<StepHistory.Attempt> collect() {
    var collected = results;
    results = new ArrayList<>();
    for (var attempt : collected) {
      var sent = revoking.get(attempt.step().key());
      if (sent != null) {
        sent.remove(attempt.step().write());
      }
    }
    return collected;
  }

  /** A step that fails skips those that depend on it, and no others. */
  private void carryOut(Function<StepPhase, WriteWindow> windows, Phaser cohort)
      throws InterruptedException {
    int next = 0;
    for (var phase : StepPhase.values()) {
      var ready = new ArrayList<Step>();
      var blocked = new ArrayList<ObjectKey>();
      for (; next < steps.size() && steps.get(next).phase() == phase; next++) {
        var step = steps.get(next);
        if (step.isBlockedBy(unfinished)) {
          blocked.add(step.key());
        } else {
          ready.add(step);
        }
      }
      unfinished.addAll(blocked);
      if (!ready.isEmpty()) {
        if (phase.delay().isPositive()) {
          Thread.sleep(phase.delay());
        }
        windows.apply(phase).sendAll(ready, this::send);
      }
      if (next == steps.size() || isCancelled()) {
        return;
      }
      await(cohort);
    }
  }

  private static void await(Phaser cohort) throws InterruptedException {
    try {
      cohort.awaitAdvanceInterruptibly(cohort.arrive(), TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException _) {
      cohort.forceTermination();
    }
  }

  private void send(Step step) {
    if (!observer.isCurrent(task.assignment(), link)) {
      cancel();
    }
    if (!claim(step)) {
      return;
    }
    var result = attempt(step);
    switch (result) {
      case WriteResult.Done(var stored) -> {
        stored.ifPresent(object -> written.put(object.key(), object));
        // An object that a finalizer keeps is still in force.
        if (stored.isPresent() && step.write() instanceof Write.Delete) {
          unfinished.add(step.key());
        }
      }
      case WriteResult.Failed _ -> unfinished.add(step.key());
    }
    var attempt = new StepHistory.Attempt(step, result.failure());
    boolean firstFailure;
    synchronized (this) {
      results.add(attempt);
      firstFailure = !failed && attempt.complaint().isPresent();
      failed |= firstFailure;
    }
    if (firstFailure || attempt.leavesAccess()) {
      observer.wake();
    }
  }

  private WriteResult attempt(Step step) {
    var earlier = written.get(step.key());
    try {
      var result =
          redacted(link.write(earlier == null ? step.write() : step.write().rebasedOn(earlier)));
      observer.wrote(task.assignment(), step, trigger, result.failure());
      return result;
    } catch (RuntimeException defect) {
      LOG.log(System.Logger.Level.ERROR, "Cannot write " + step.key(), defect);
      return new WriteResult.Failed(
          new Failure.Retriable(Failure.Reason.REJECTED, "internal error: " + defect));
    }
  }

  /** Before status, events or the log hear of it. */
  private WriteResult redacted(WriteResult result) {
    var spec = task.assignment().mode().spec();
    return result instanceof WriteResult.Failed(var cause) && spec.isPresent()
        ? new WriteResult.Failed(cause.saying(spec.get().redacted(cause.message())))
        : result;
  }

  private synchronized boolean claim(Step step) {
    if (!cancelled && step.phase() == StepPhase.REVOKE) {
      revoking.computeIfAbsent(step.key(), _ -> new ArrayList<>(1)).add(step.write());
    }
    return !cancelled;
  }

  private synchronized boolean isCancelled() {
    return cancelled;
  }
}
