package dev.fleetwarden.domain.delivery;

/** What a policy's author wants of it at the moment. */
public sealed interface Stance {
  record Active(Policy policy) implements Stance {}

  record Suspended() implements Stance {}

  record Invalid(String message) implements Stance {}

  /** With {@code orphan}, the objects stay and lose our marks. */
  record Deleting(boolean orphan) implements Stance {}
}
