package dev.fleetwarden.domain.project;

import dev.fleetwarden.domain.delivery.LiveObject;
import dev.fleetwarden.domain.delivery.Terms;
import dev.fleetwarden.domain.fleet.InvalidSpecException;
import dev.fleetwarden.domain.fleet.LabelSelector;
import java.time.Duration;

/**
 * Which namespaces get a block, and from which pool.
 *
 * @param reuseAfter how long a name must have been gone from every member before its block is free
 */
public record ProjectPolicy(
    Terms terms, LabelSelector namespaceSelector, Pool pool, Duration reuseAfter) {
  public static final Duration DEFAULT_REUSE_AFTER = Duration.ofHours(1);

  public ProjectPolicy {
    if (reuseAfter.compareTo(Duration.ofSeconds(1)) < 0) {
      throw new InvalidSpecException("reuseAfter", "must be at least 1s");
    }
  }

  boolean covers(LiveObject namespace) {
    var name = namespace.key().name();
    return !name.startsWith("kube-")
        && !name.startsWith("openshift-")
        && !namespace.metadata().terminating()
        && namespaceSelector.matches(namespace.metadata().labels());
  }
}
