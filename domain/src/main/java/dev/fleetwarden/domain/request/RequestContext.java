package dev.fleetwarden.domain.request;

import dev.fleetwarden.domain.lifecycle.Suspension;
import java.time.Instant;
import java.util.Optional;

/**
 * All that a decision on one request rests on, beside the request.
 *
 * @param policy empty if it is gone or on hold
 * @param policyOnHold such a policy grants nothing more, and takes nothing away
 * @param target empty if the member has left the fleet
 */
public record RequestContext(
    Optional<AccessPolicy> policy,
    boolean policyOnHold,
    Optional<RequestTarget> target,
    People people,
    Instant now) {

  /** A policy is on hold while it is invalid, and while a change of several objects stages it. */
  public static RequestContext of(
      Optional<AccessPolicy> valid,
      boolean exists,
      Optional<RequestTarget> target,
      People people,
      Instant now) {
    var inForce = valid.filter(policy -> policy.suspension() != Suspension.STAGED);
    return new RequestContext(inForce, exists && inForce.isEmpty(), target, people, now);
  }
}
