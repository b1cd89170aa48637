package dev.fleetwarden.domain.project;

import dev.fleetwarden.domain.delivery.outcome.Outcome;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.status.Readiness;
import dev.fleetwarden.domain.text.Words;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The allocator's decision. The ledger must be stored before any namespace is annotated from it.
 *
 * @param awaited the members that must be read before another block is handed out
 * @param unserved for each policy whose pool has run out, the names that go without
 * @param nextChange when the clock alone will free a block
 */
public record Allocation(
    IdLedger ledger,
    List<MemberName> awaited,
    Map<ProjectPolicy, List<String>> unserved,
    Optional<Instant> nextChange) {
  public Allocation {
    awaited = List.copyOf(awaited);
    unserved = Map.copyOf(unserved);
  }

  /** What each namespace that goes without is told. */
  public Optional<Failure> exhaustion(ProjectPolicy policy) {
    return unserved.containsKey(policy)
        ? Optional.of(new Failure.Terminal(Failure.Reason.REJECTED, "the pool has no block left"))
        : Optional.empty();
  }

  /** Why this policy is not done, whatever the members say of the annotations that it has. */
  public Optional<Readiness> holdUp(ProjectPolicy policy) {
    var names = unserved.get(policy);
    if (names != null) {
      return Optional.of(
          Readiness.reconciling(
              Reason.EXHAUSTED,
              "All %s of %s are taken, and none is left for %s"
                  .formatted(
                      Words.count(policy.pool().capacity(), "block"),
                      policy.pool().uids(),
                      Words.few(names))));
    }
    if (!awaited.isEmpty()) {
      return Optional.of(
          Readiness.reconciling(
              Outcome.Reason.PROGRESSING,
              "No block is handed out until the namespaces of "
                  + Words.few(awaited)
                  + " have been read"));
    }
    return Optional.empty();
  }

  /** The reasons that a ProjectPolicy has beyond those of every policy. */
  public enum Reason {
    EXHAUSTED
  }
}
