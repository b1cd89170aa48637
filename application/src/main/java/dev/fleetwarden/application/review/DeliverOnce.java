package dev.fleetwarden.application.review;

import dev.fleetwarden.application.delivery.DeliveryEngine;
import dev.fleetwarden.application.delivery.DeliveryListener;
import dev.fleetwarden.application.delivery.FleetRegistry;
import dev.fleetwarden.application.delivery.MemberConnector;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.delivery.Intent;
import dev.fleetwarden.domain.delivery.Outcome;
import dev.fleetwarden.domain.delivery.PolicyId;
import dev.fleetwarden.domain.fleet.Standing;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Collectors;

/** Runs the operator's engine over a change until it comes to rest, and no longer. */
public final class DeliverOnce {
  private final MemberConnector connector;
  private final InstantSource clock;

  public DeliverOnce(MemberConnector connector, InstantSource clock) {
    this.connector = connector;
    this.clock = clock;
  }

  /**
   * How a run ended.
   *
   * @param outcomes in the order of the intents
   * @param duplicates members that were passed over, for they lead to another member's cluster
   * @param finished false if the time ran out first
   */
  public record Result(List<Outcome> outcomes, List<Standing> duplicates, boolean finished) {}

  public Result run(Change change, Duration timeout, DeliveryListener listener) {
    var patience = new Patience(clock, timeout);
    var gate = new StartingGate(connector);
    try (var registry = new FleetRegistry(gate);
        var engine = new DeliveryEngine(registry, clock)) {
      engine.subscribe(listener);
      engine.subscribe(
          new DeliveryListener() {
            @Override
            public void folded(Outcome outcome) {
              patience.nudge();
            }
          });
      change.contacts().forEach(contact -> contact.enrolIn(registry));
      change
          .holdings()
          .forEach((member, held) -> held.forEach(policy -> engine.presumeHeld(member, policy)));
      var ids = change.intents().stream().map(Intent::id).toList();
      for (var kind : change.completeKinds()) {
        engine.census(
            kind,
            ids.stream().filter(id -> id.kind().equals(kind.name())).collect(Collectors.toSet()));
      }
      change.intents().forEach(engine::publish);
      if (!patience.await(() -> ids.stream().allMatch(id -> engine.outcome(id).isPresent()))) {
        throw UserError.failed("the timeout ran out before anything was done");
      }
      gate.open();
      boolean finished =
          patience.await(
              () ->
                  engine.isAtRest()
                      && outcomes(engine, ids).stream().noneMatch(DeliverOnce::isUnderWay));
      var duplicates =
          change.contacts().stream()
              .flatMap(contact -> registry.find(contact.member().id()).stream())
              .filter(Standing::isDuplicate)
              .toList();
      return new Result(outcomes(engine, ids), duplicates, finished);
    }
  }

  /** A rollout rests between its waves. */
  private static boolean isUnderWay(Outcome outcome) {
    return outcome.readiness().hasReason(Outcome.Reason.PROGRESSING);
  }

  private static List<Outcome> outcomes(DeliveryEngine engine, List<PolicyId> ids) {
    return ids.stream().flatMap(id -> engine.outcome(id).stream()).toList();
  }
}
