package dev.fleetwarden.application.project;

import dev.fleetwarden.domain.delivery.outcome.Outcome;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.project.Allocation;
import dev.fleetwarden.domain.project.IdLedger;
import dev.fleetwarden.domain.project.ProjectAnnotations;
import dev.fleetwarden.domain.project.ProjectPolicy;
import dev.fleetwarden.domain.status.Readiness;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a pass left in the store.
 *
 * @param fault why the store could not be read or brought up to date
 */
record AllocationResult(Allocation allocation, Optional<Failure> fault) {
  static final AllocationResult NOTHING =
      new AllocationResult(unchanged(IdLedger.UNKNOWN), Optional.empty());

  static AllocationResult failed(IdLedger stored, Failure cause) {
    var message = "the ledger cannot be kept in the hub: " + cause.message();
    return new AllocationResult(
        unchanged(stored), Optional.of(new Failure.Retriable(cause.reason(), message)));
  }

  ProjectAnnotations annotations(ProjectPolicy policy) {
    return new ProjectAnnotations(
        policy, allocation.ledger(), fault.or(() -> allocation.exhaustion(policy)));
  }

  ProjectProgress progress(ProjectPolicy policy, Outcome delivered) {
    var readiness =
        fault
            .map(
                cause ->
                    Readiness.reconciling(
                        Outcome.Reason.FAILED, "No block is handed out, as " + cause.message()))
            .or(() -> allocation.holdUp(policy))
            .orElse(delivered.readiness());
    return new ProjectProgress(
        delivered.with(readiness),
        Optional.of(allocation.ledger())
            .filter(IdLedger::isWhole)
            .map(
                ledger ->
                    new ProjectProgress.Usage(
                        policy.pool().capacity(), ledger.takenFrom(policy.pool()))));
  }

  private static Allocation unchanged(IdLedger ledger) {
    return new Allocation(ledger, List.of(), Map.of(), Optional.empty());
  }
}
