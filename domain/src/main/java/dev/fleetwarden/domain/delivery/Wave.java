package dev.fleetwarden.domain.delivery;

import dev.fleetwarden.domain.fleet.InvalidSpecException;
import dev.fleetwarden.domain.fleet.LabelSelector;
import java.time.Duration;

/**
 * Members that get a new spec together.
 *
 * @param soak how long they must stay synced before the next wave starts
 */
public record Wave(LabelSelector selector, Duration soak) {
  public Wave {
    if (soak.isNegative()) {
      throw new InvalidSpecException("soak", "must not be negative");
    }
  }
}
