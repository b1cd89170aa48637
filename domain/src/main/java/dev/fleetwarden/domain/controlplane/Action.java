package dev.fleetwarden.domain.controlplane;

import java.util.List;

/** One thing to do for a control plane. An action that fails stops none of the others. */
public sealed interface Action {
  record Create() implements Action {}

  /** Get an admin credential, and keep it on the hub. */
  record GrantAccess() implements Action {}

  /** Make the cluster a member of the fleet, if the hub holds a credential for it. */
  record Enrol() implements Action {}

  /** Remove the member and the credentials from the hub. */
  record Withdraw() implements Action {}

  /** An action that alters an existing cluster. */
  sealed interface Change extends Action {}

  record Adopt() implements Change {}

  record Update(String part) implements Change {}

  record StartUpgrade(Release to, List<Upgrade.Gate> acknowledging) implements Change {
    public StartUpgrade {
      acknowledging = List.copyOf(acknowledging);
    }
  }

  record Delete(boolean force) implements Change {}
}
