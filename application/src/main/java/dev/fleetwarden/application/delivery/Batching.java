package dev.fleetwarden.application.delivery;

import java.time.Duration;

/** How long the engine lets news gather, by the number of members that the work concerns. */
final class Batching {
  private static final Duration GATHERING_PER_MEMBER = Duration.ofNanos(200_000);
  private static final Duration CHECKING_PER_MEMBER = Duration.ofNanos(700_000);
  private static final Duration GATHERING_PER_POLICY = Duration.ofMillis(1);
  private static final Duration LOCKING_PER_MEMBER = Duration.ofNanos(50_000);
  private static final Duration WRITE_TO_THE_HUB = Duration.ofMillis(50);

  /** With the round trip, this still leaves a revocation within its second. */
  private static final Duration LONGEST_WAIT = Duration.ofMillis(700);

  private Batching() {}

  /** Folding visits each member, so the reports of many are gathered for longer. */
  static Duration ofReports(int members) {
    return GATHERING_PER_MEMBER.multipliedBy(members);
  }

  /** A member that comes or goes has each policy of its fleet folded. */
  static Duration ofMemberChanges(int members, int policies) {
    return ofReports(members).plus(capped(GATHERING_PER_POLICY.multipliedBy(policies)));
  }

  /** A change is sent everywhere before the first members' answers are checked. */
  static Duration ofAnswers(int members) {
    return capped(CHECKING_PER_MEMBER.multipliedBy(members));
  }

  /**
   * A lock's own policy follows its user's name by one write to the hub. In a large fleet, one pass
   * for both is over sooner than two.
   */
  static Duration ofLocks(int members) {
    var wait = LOCKING_PER_MEMBER.multipliedBy(members);
    return wait.compareTo(WRITE_TO_THE_HUB) < 0 ? wait : WRITE_TO_THE_HUB;
  }

  private static Duration capped(Duration wait) {
    return wait.compareTo(LONGEST_WAIT) < 0 ? wait : LONGEST_WAIT;
  }
}
