package dev.fleetwarden.domain.delivery;

import dev.fleetwarden.domain.fleet.Digests;
import dev.fleetwarden.domain.fleet.MemberName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The members that hold a policy's objects and no longer match it, and which of them may be
 * cleaned.
 *
 * @param since when a member last joined {@code leaving}
 * @param held whether there are too many, so that a person must confirm
 */
public record Withdrawal(
    Set<MemberName> leaving, Instant since, Set<MemberName> cleared, boolean held) {
  public static final Withdrawal NONE = new Withdrawal(Set.of(), Instant.EPOCH, Set.of(), false);

  // A relabelling of many members arrives one member at a time, and must be counted as a whole.
  static final Duration SETTLING = Duration.ofSeconds(2);

  public Withdrawal {
    leaving = Set.copyOf(leaving);
    cleared = Set.copyOf(cleared);
  }

  Withdrawal next(Terms terms, List<Seat> seats, Instant now) {
    var nowLeaving =
        seats.stream().filter(Seat::isLeaving).map(Seat::name).collect(Collectors.toSet());
    if (nowLeaving.isEmpty()) {
      return NONE;
    }
    var changed = leaving.containsAll(nowLeaving) ? since : now;
    // Cleaning shrinks the set and so changes its digest; what was cleared stays cleared.
    var stillCleared = cleared.stream().filter(nowLeaving::contains).collect(Collectors.toSet());
    boolean confirmed = terms.confirmedWithdrawal().equals(Optional.of(digestOf(nowLeaving)));
    if (confirmed || stillCleared.equals(nowLeaving)) {
      return new Withdrawal(nowLeaving, changed, nowLeaving, false);
    }
    boolean counted = seats.stream().allMatch(Seat::isAccountedFor);
    if (nowLeaving.size() > terms.withdrawalLimit()) {
      return new Withdrawal(nowLeaving, changed, stillCleared, counted || held);
    }
    boolean couldGrowPastLimit =
        seats.stream().filter(Seat::holder).count() > terms.withdrawalLimit();
    boolean settled = !couldGrowPastLimit || !now.isBefore(changed.plus(SETTLING));
    return new Withdrawal(
        nowLeaving, changed, counted && settled ? nowLeaving : stillCleared, false);
  }

  /** What a person quotes to confirm exactly these members. */
  public String digest() {
    return digestOf(leaving);
  }

  Optional<Instant> settlesAt(Instant now) {
    return Optional.of(since.plus(SETTLING))
        .filter(moment -> moment.isAfter(now) && !cleared.equals(leaving));
  }

  private static String digestOf(Set<MemberName> members) {
    return Digests.of(
        members.stream().sorted().map(MemberName::value).collect(Collectors.joining(",")));
  }
}
