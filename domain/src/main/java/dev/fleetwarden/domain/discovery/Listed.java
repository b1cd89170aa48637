package dev.fleetwarden.domain.discovery;

import dev.fleetwarden.domain.fleet.Labels;
import java.util.Set;

/** The member that has a sighted cluster's name. */
public sealed interface Listed {
  record Nobody() implements Listed {}

  /** Somebody else enrolled it. */
  record Foreign() implements Listed {}

  /** One that discovery enrolled, and that has since lost its owner, as in a backup. */
  record Restored(Labels labels, Set<String> copied) implements Listed {}

  /**
   * One that discovery enrolled.
   *
   * @param copied the keys of those labels that came from the cluster; the rest are a user's
   */
  record Discovered(String uid, Labels labels, Set<String> copied) implements Listed {
    public Discovered {
      copied = Set.copyOf(copied);
    }
  }
}
