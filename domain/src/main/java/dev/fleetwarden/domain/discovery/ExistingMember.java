package dev.fleetwarden.domain.discovery;

import dev.fleetwarden.domain.label.Labels;
import java.util.Set;

/** The member that has a discovered cluster's name. */
public sealed interface ExistingMember {
  record Nobody() implements ExistingMember {}

  /** Somebody else enrolled it. */
  record Foreign() implements ExistingMember {}

  /** One that discovery enrolled, and that has since lost its owner, as in a backup. */
  record Restored(Labels labels, Set<String> copied) implements ExistingMember {}

  /**
   * One that discovery enrolled.
   *
   * @param copied the keys of those labels that came from the cluster; the rest are a user's
   */
  record Discovered(ClusterOwner owner, Labels labels, Set<String> copied)
      implements ExistingMember {
    public Discovered {
      copied = Set.copyOf(copied);
    }
  }
}
