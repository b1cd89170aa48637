package dev.fleetwarden.domain.delivery;

import java.time.Instant;
import java.util.Set;

/** How a policy differs from an earlier one: worked out once, and then used on every member. */
public interface Amendment {
  /**
   * The policy's whole plan, for a member that needed nothing under the earlier one.
   *
   * @param touched the names of the member's objects that have come, gone or changed since
   */
  Plan plan(Set<String> touched, Ownership ownership, Snapshot observed, Instant now);
}
