package dev.fleetwarden.domain.delivery;

import static java.util.Objects.requireNonNull;

import dev.fleetwarden.domain.fleet.MemberName;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What one policy is to do on each member of its fleet.
 *
 * @param nextChange when the clock alone will change this placement
 */
public record Placement(
    Map<MemberName, Assignment> assignments, Withdrawal withdrawal, Optional<Instant> nextChange) {
  public static final Placement NONE = new Placement(Map.of(), Withdrawal.NONE, Optional.empty());

  public Placement {
    assignments = Map.copyOf(assignments);
  }

  /** The placement that follows this one, for these members. */
  public Placement next(Intent intent, List<Seat> seats, Instant now) {
    return switch (intent.stance()) {
      case Stance.Active active -> place(intent, active.policy(), seats, now);
      case Stance.Suspended _, Stance.Invalid _ ->
          everywhere(intent.assign(new Mandate.Keep()), seats);
      case Stance.Deleting deleting ->
          everywhere(
              intent.assign(deleting.orphan() ? new Mandate.Release() : new Mandate.Withdraw()),
              seats);
    };
  }

  Assignment of(Seat seat) {
    return requireNonNull(assignments.get(seat.name()));
  }

  private Placement place(Intent intent, Policy policy, List<Seat> seats, Instant now) {
    var next = withdrawal.next(intent.terms(), seats, now);
    var deliver = intent.assign(new Mandate.Deliver(policy));
    var hold = intent.assign(new Mandate.Hold(policy));
    var withdraw = intent.assign(new Mandate.Withdraw());
    var placed = new HashMap<MemberName, Assignment>();
    for (var seat : seats) {
      placed.put(
          seat.name(),
          seat.selected() ? deliver : next.cleared().contains(seat.name()) ? withdraw : hold);
    }
    return new Placement(placed, next, next.settlesAt(now));
  }

  private static Placement everywhere(Assignment assignment, List<Seat> seats) {
    return new Placement(
        seats.stream().collect(Collectors.toMap(Seat::name, _ -> assignment)),
        Withdrawal.NONE,
        Optional.empty());
  }
}
