package dev.fleetwarden.domain.delivery;

import java.util.Optional;

/** What a policy's author wants of it at the moment. */
public sealed interface Stance {
  /** With no rollout, every member gets the policy at once. */
  record Active(Policy policy, Optional<Rollout> rollout) implements Stance {
    public Active(Policy policy) {
      this(policy, Optional.empty());
    }
  }

  record Suspended() implements Stance {}

  record Invalid(String message) implements Stance {}

  /** With {@code orphan}, the objects stay and lose our marks. */
  record Deleting(boolean orphan) implements Stance {}
}
