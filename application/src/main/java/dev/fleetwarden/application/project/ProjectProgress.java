package dev.fleetwarden.application.project;

import dev.fleetwarden.domain.delivery.Outcome;
import java.util.Optional;

/**
 * How one ProjectPolicy stands.
 *
 * @param usage empty unless the policy is active and the ledger is known
 */
public record ProjectProgress(Outcome outcome, Optional<Usage> usage) {
  /** How many blocks the pool has, and how many of them cannot be handed out. */
  public record Usage(int capacity, int taken) {}
}
