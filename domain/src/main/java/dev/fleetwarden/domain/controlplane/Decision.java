package dev.fleetwarden.domain.controlplane;

import dev.fleetwarden.domain.fleet.Failure;
import java.util.List;
import java.util.Optional;

/**
 * Where a control plane stands, and what to do about it.
 *
 * @param fault what keeps it from going on, if anything does
 * @param upgrade how its upgrade stands, a refusal of ours included
 */
public record Decision(
    Stage stage, List<Action> actions, Optional<Failure> fault, Upgrade upgrade) {
  public Decision {
    actions = List.copyOf(actions);
  }

  static Decision of(Stage stage, Action... actions) {
    return new Decision(stage, List.of(actions), Optional.empty(), Upgrade.NONE);
  }

  static Decision halt(Stage stage, Failure fault) {
    return new Decision(stage, List.of(), Optional.of(fault), Upgrade.NONE);
  }

  /** The stages that status tells apart. */
  public enum Stage {
    /** The platform could not be asked, or the spec cannot be acted on. */
    BLOCKED,
    PROVISIONING,
    RUNNING,
    FAILED,
    /** The cluster that we made is gone, and not by our hand. */
    VANISHED,
    /** The cluster of that name is not ours. */
    CONFLICT,
    DELETION_PROTECTED,
    DELETING,
    /** Nothing of ours is left, so the control plane may go. */
    RELEASED,
    /** The control plane may go, though its cluster may still exist. */
    ABANDONED
  }
}
