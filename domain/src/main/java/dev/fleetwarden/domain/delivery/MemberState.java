package dev.fleetwarden.domain.delivery;

/** How one policy stands on one member. */
public enum MemberState {
  SYNCED,
  /** It has not answered this assignment yet. */
  PROGRESSING,
  /** A rollout has not reached it. */
  WAITING,
  /** It keeps what it has: the policy is suspended or invalid, or its withdrawal is held. */
  HELD,
  FAILED,
  UNREACHABLE
}
