package dev.fleetwarden.domain.k0rdent;

import java.util.Optional;

/**
 * Our part of a ClusterDeployment's status.
 *
 * @param condition {@code RBACPolicyReady}; none once there is no policy and nothing is left of one
 */
public record DeploymentReport(Optional<Condition> condition, boolean granted) {
  public static final DeploymentReport CLEAR = new DeploymentReport(Optional.empty(), false);

  static DeploymentReport of(Reason reason, String message, boolean granted) {
    return new DeploymentReport(Optional.of(new Condition(reason, message)), granted);
  }

  public record Condition(Reason reason, String message) {}

  /** k0rdent's reasons. */
  public enum Reason {
    SUCCEEDED,
    PROGRESSING,
    PARTIALLY_APPLIED,
    NOT_FOUND,
    FAILED
  }
}
