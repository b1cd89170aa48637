package dev.fleetwarden.application.delivery;

import dev.fleetwarden.domain.delivery.LiveObject;
import dev.fleetwarden.domain.delivery.ObjectKey;
import dev.fleetwarden.domain.delivery.Phase;
import dev.fleetwarden.domain.delivery.Step;
import dev.fleetwarden.domain.delivery.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Carries steps out on one member: phase by phase, and those of one phase at once. */
public final class StepRunner {
  /** Enough to hide a long round trip, and few enough to leave the member to its other users. */
  static final int MAX_IN_FLIGHT = 32;

  private final MemberLink link;
  private final BooleanSupplier stillWanted;
  private final BiConsumer<Step, WriteResult> onResult;
  private final Set<ObjectKey> unfinished = ConcurrentHashMap.newKeySet();
  private final Map<ObjectKey, LiveObject> written = new ConcurrentHashMap<>();

  /**
   * Makes a runner for one run.
   *
   * @param stillWanted asked before each write, so that newer orders need not wait for a long run
   * @param onResult called concurrently, once for each write that was sent
   */
  public StepRunner(
      MemberLink link, BooleanSupplier stillWanted, BiConsumer<Step, WriteResult> onResult) {
    this.link = link;
    this.stillWanted = stillWanted;
    this.onResult = onResult;
  }

  /** A step that fails skips those that depend on it, and no others. */
  public void run(List<Step> steps) {
    var phases =
        steps.stream()
            .collect(Collectors.groupingBy(Step::phase, TreeMap::new, Collectors.toList()));
    for (var phase : phases.values()) {
      var split =
          phase.stream().collect(Collectors.partitioningBy(step -> step.isBlockedBy(unfinished)));
      split.getOrDefault(true, List.of()).forEach(step -> unfinished.add(step.key()));
      var ready = split.getOrDefault(false, List.of());
      if (!ready.isEmpty() && !waitFor(ready.getFirst().phase())) {
        return;
      }
      runAtOnce(new ConcurrentLinkedQueue<>(ready));
    }
  }

  private static boolean waitFor(Phase phase) {
    try {
      if (phase.delay().isPositive()) {
        Thread.sleep(phase.delay());
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void runAtOnce(Queue<Step> pending) {
    int helpers = Math.min(MAX_IN_FLIGHT, pending.size()) - 1;
    var runs = new ArrayList<CompletableFuture<Void>>();
    for (int i = 0; i < helpers; i++) {
      runs.add(CompletableFuture.runAsync(() -> drain(pending), Thread::startVirtualThread));
    }
    try {
      drain(pending);
    } finally {
      runs.forEach(CompletableFuture::join);
    }
  }

  private void drain(Queue<Step> pending) {
    for (var step = pending.poll(); step != null; step = pending.poll()) {
      if (!stillWanted.getAsBoolean()) {
        unfinished.add(step.key());
        continue;
      }
      var earlier = written.get(step.key());
      var result = link.write(earlier == null ? step.write() : step.write().rebasedOn(earlier));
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
      onResult.accept(step, result);
    }
  }
}
