package dev.fleetwarden.application.backup;

import dev.fleetwarden.application.review.DeadlineWaiter;
import dev.fleetwarden.domain.backup.FleetObject;
import dev.fleetwarden.domain.backup.ObjectRef;
import dev.fleetwarden.domain.backup.RestoreOrder;
import dev.fleetwarden.domain.backup.RestorePlan;
import dev.fleetwarden.domain.backup.RestoreStage;
import dev.fleetwarden.domain.backup.RestoreStep;
import dev.fleetwarden.domain.review.Staging;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Carries out one plan: round by round, and the objects of a round at once. */
final class RestoreWriter {
  private static final int AT_ONCE = 16;
  private static final int ATTEMPTS = 5;

  private final HubObjects hub;
  private final RestorePlan plan;
  private final Map<ObjectRef, FleetObject> stored;
  private final InstantSource clock;
  private final Set<ObjectRef> written = ConcurrentHashMap.newKeySet();
  private final AtomicInteger relinked = new AtomicInteger();

  RestoreWriter(HubObjects hub, RestorePlan plan, InstantSource clock) {
    this.clock = clock;
    this.hub = hub;
    this.plan = plan;
    this.stored = new ConcurrentHashMap<>(plan.before());
  }

  int written() {
    return written.size();
  }

  int relinked() {
    return relinked.get();
  }

  /** Returns what failed. No round follows one that had a failure. */
  List<String> run() {
    var writes =
        plan.writes().stream()
            .collect(Collectors.partitioningBy(step -> step.stage() == RestoreStage.NAMESPACES));
    // The hub can judge an object only once its namespace is there.
    var failures = each(writes.getOrDefault(true, List.of()), this::write);
    if (failures.isEmpty()) {
      failures = each(writes.getOrDefault(false, List.of()), step -> hub.save(step.result(), true));
    }
    for (var round : RestoreOrder.of(plan)) {
      if (failures.isEmpty()) {
        failures = each(round.steps(), this::write);
      }
      if (failures.isEmpty() && round.awaited()) {
        var deadline = clock.instant().plus(Staging.OPERATOR);
        failures = each(round.steps(), step -> awaitOperator(step, deadline));
      }
    }
    if (!failures.isEmpty()) {
      return failures;
    }
    var waiting =
        plan.steps().stream()
            .filter(step -> step.action() == RestoreStep.Action.WAIT)
            .map(step -> step.wanted() + ": " + step.note());
    var owned = plan.steps().stream().filter(step -> !step.wanted().owners().isEmpty()).toList();
    var unmanaged = plan.steps().stream().filter(RestoreStep::lacksItsManagers).toList();
    return Stream.of(waiting.toList(), each(unmanaged, this::handBack), each(owned, this::link))
        .flatMap(List::stream)
        .toList();
  }

  private void awaitOperator(RestoreStep step, Instant deadline) {
    new DeadlineWaiter(clock, Duration.between(clock.instant(), deadline))
        .await(
            () ->
                hub.find(step.wanted().ref())
                    .map(FleetObject::fields)
                    .filter(Staging::awaitsOperator)
                    .isEmpty());
  }

  private void write(RestoreStep step) {
    save(step);
    written.add(step.wanted().ref());
  }

  /** It changes nothing unless an earlier restore still holds fields. */
  private void handBack(RestoreStep step) {
    var ref = step.wanted().ref();
    save(step);
    if (!Optional.ofNullable(stored.get(ref))
        .map(FleetObject::managers)
        .equals(step.stored().map(FleetObject::managers))) {
      written.add(ref);
    }
  }

  private void save(RestoreStep step) {
    var basis = stored.get(step.wanted().ref());
    if (basis == null) {
      var created = hub.save(step.withOwnersAmong(step.result(), stored), false);
      stored.put(step.wanted().ref(), created.orElseThrow(RestoreWriter::overtaken));
    } else {
      update(
          basis,
          current -> {
            // The operator writes its status all the time, which is no edit.
            if (!current.statesTheSameAs(basis)) {
              throw overtaken();
            }
            return current.restatedAs(step.wanted());
          });
    }
  }

  private void link(RestoreStep step) {
    var object = stored.get(step.wanted().ref());
    if (object != null
        && !object.isBeingDeleted()
        && !step.withOwnersAmong(object, stored).equals(object)) {
      update(object, current -> step.withOwnersAmong(current, stored));
      if (!step.writes()) {
        relinked.incrementAndGet();
      }
    }
  }

  private void update(FleetObject basis, UnaryOperator<FleetObject> change) {
    var current = basis;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      var saved = hub.save(change.apply(current), false);
      if (saved.isPresent()) {
        stored.put(basis.ref(), saved.get());
        return;
      }
      current =
          hub.find(basis.ref())
              .filter(found -> found.uid().equals(basis.uid()) && !found.isBeingDeleted())
              .orElseThrow(RestoreWriter::overtaken);
    }
    throw overtaken();
  }

  private static HubObjects.Failed overtaken() {
    return new HubObjects.Failed("someone else has written it since the plan was made", false);
  }

  private static List<String> each(List<RestoreStep> steps, Consumer<RestoreStep> action) {
    return steps.stream()
        .gather(Gatherers.mapConcurrent(AT_ONCE, step -> failureOf(step, action)))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<String> failureOf(RestoreStep step, Consumer<RestoreStep> action) {
    try {
      action.accept(step);
      return Optional.empty();
    } catch (HubObjects.Failed e) {
      return Optional.of(step.wanted() + ": " + e.getMessage());
    }
  }
}
