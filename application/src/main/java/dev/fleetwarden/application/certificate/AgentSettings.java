package dev.fleetwarden.application.certificate;

import dev.fleetwarden.domain.certificate.CertificateLease;
import java.time.Duration;
import java.util.Optional;

/**
 * What the agent is to do.
 *
 * @param checkingInterval the longest time between two looks at the Secret
 * @param deployment the one to roll after a rotation, in the Secret's namespace
 */
public record AgentSettings(
    CertificateLease lease, Duration checkingInterval, Optional<String> deployment) {
  /** Karmada's name for the controller that the agent replaces. */
  public static final String COMPONENT = "cert-rotation-controller";
}
