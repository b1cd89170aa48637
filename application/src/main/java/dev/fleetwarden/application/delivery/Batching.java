package dev.fleetwarden.application.delivery;

import java.time.Duration;

/** How long the engine lets news gather, by the number of members that the work concerns. */
final class Batching {
  private static final Duration GATHERING_PER_MEMBER = Duration.ofNanos(200_000);
  private static final Duration CHECKING_PER_MEMBER = Duration.ofNanos(700_000);
  private static final Duration GATHERING_PER_POLICY = Duration.ofMillis(1);
  private static final Duration LOCKING_PER_MEMBER = Duration.ofNanos(50_000);
  private static final Duration WRITE_TO_THE_HUB = Duration.ofMillis(50);
  private static final Duration LONGEST_FOR_POLICIES = Duration.ofMillis(400);

  /** With the round trip, this still leaves a revocation within its second. */
  private static final Duration LONGEST_FOR_ANSWERS = Duration.ofMillis(700);

  private Batching() {}

  /** Folding visits each member, so the reports of many are gathered for longer. */
  static Duration ofReports(int members) {
    return GATHERING_PER_MEMBER.multipliedBy(members);
  }

  /** A member that comes or goes has each policy of its fleet folded. */
  static Duration ofMemberChanges(int members, int policies) {
    return ofReports(members).plus(capped(GATHERING_PER_POLICY, policies, LONGEST_FOR_POLICIES));
  }

  /** A change is sent everywhere before the first members' answers are checked. */
  static Duration ofAnswers(int members) {
    return capped(CHECKING_PER_MEMBER, members, LONGEST_FOR_ANSWERS);
  }

  /**
   * A lock's own policy follows its user's name by one write to the hub. In a large fleet, one pass
   * for both is over sooner than two.
   */
  static Duration ofLocks(int members) {
    return capped(LOCKING_PER_MEMBER, members, WRITE_TO_THE_HUB);
  }

  private static Duration capped(Duration each, int count, Duration longest) {
    var wait = each.multipliedBy(count);
    return wait.compareTo(longest) < 0 ? wait : longest;
  }
}
