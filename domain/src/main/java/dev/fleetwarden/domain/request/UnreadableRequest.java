package dev.fleetwarden.domain.request;

import dev.fleetwarden.domain.status.Readiness;
import java.time.Instant;

/** What somebody wrote by hand, with a spec that no request has. It is history from the start. */
public record UnreadableRequest(Instant createdAt) {
  /** What becomes of it. */
  public sealed interface Decision {}

  public record Keep(RequestState state, Readiness readiness, Instant until) implements Decision {}

  public record Delete() implements Decision {}

  public Decision decide(Instant now) {
    var until = createdAt.plus(AccessRequest.KEPT_FOR);
    return now.isBefore(until)
        ? new Keep(RequestState.REVOKED, RequestDelivery.HISTORY, until)
        : new Delete();
  }
}
