package dev.fleetwarden.application.controlplane.rosa;

import dev.fleetwarden.domain.controlplane.rosa.Creator;

/** Asks AWS whom credentials belong to. */
@FunctionalInterface
public interface AwsCallers {
  /** Throws {@link dev.fleetwarden.application.controlplane.ActionFailed}. */
  Creator identify(AwsLogin login, String region);
}
