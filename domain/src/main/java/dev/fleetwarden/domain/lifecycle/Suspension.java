package dev.fleetwarden.domain.lifecycle;

import java.util.Optional;

/** Whether a policy is suspended, and who wanted that. */
public enum Suspension {
  NONE,
  /** By a person, or by a file. */
  DELIBERATE,
  /** By an apply or a restore, only until the members' labels have changed. */
  STAGED;

  /**
   * The annotation of a staged suspension. It holds the generation that the suspension made, so
   * that after any later edit it says nothing.
   */
  public static final String STAGED_AT = "fleetwarden.dev/staged-at-generation";

  public static Suspension of(boolean suspend, long generation, Optional<String> stagedAt) {
    if (!suspend) {
      return NONE;
    }
    return stagedAt.equals(Optional.of(Long.toString(generation))) ? STAGED : DELIBERATE;
  }
}
