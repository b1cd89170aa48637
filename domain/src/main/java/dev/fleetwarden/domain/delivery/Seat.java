package dev.fleetwarden.domain.delivery;

import dev.fleetwarden.domain.fleet.Connection;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.fleet.Standing;
import java.util.Optional;

/**
 * One member, from the point of view of one policy.
 *
 * @param holder whether it had objects of the policy when it was last read
 * @param report its last report on this connection, which may answer an older assignment
 */
public record Seat(Standing standing, boolean selected, boolean holder, Optional<Report> report) {
  public MemberName name() {
    return standing.id().name();
  }

  /** Whether it has answered or is unreachable, and so may be counted. */
  public boolean isAccountedFor() {
    return report.isPresent() || standing.connection() instanceof Connection.Down;
  }

  /** Why the member cannot be reached, if it cannot. */
  public Optional<Failure> outage() {
    if (standing.connection() instanceof Connection.Down down) {
      return Optional.of(Failure.unreachable(down.message()));
    }
    return report
        .filter(last -> last.holds().isEmpty())
        .map(last -> last.findings().getFirst().failure())
        .filter(failure -> failure.reason() == Failure.Reason.UNREACHABLE);
  }

  public Optional<Report> answerTo(Assignment assignment) {
    return report.filter(last -> standing.isConnected() && last.assignment().equals(assignment));
  }

  boolean isLeaving() {
    return holder && !selected;
  }
}
