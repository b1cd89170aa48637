package dev.fleetwarden.domain.review;

import dev.fleetwarden.domain.delivery.object.Tree;
import java.util.Optional;

/** A file's object, what the hub had of that name, and what it has or would have afterwards. */
public record HubEdit(HubObject file, Optional<HubObject> before, HubObject after) {
  /** In kubectl's words. */
  public String outcome() {
    return before
        .map(old -> old.statesTheSameAs(after) ? "unchanged" : "configured")
        .orElse("created");
  }

  boolean changesAStoredSpec() {
    return before.filter(old -> !old.spec().equals(after.spec())).isPresent();
  }

  /** Whether a selector may judge a member otherwise. A new control plane has no member yet. */
  boolean relabels() {
    var changed = before.map(old -> !old.labels().equals(after.labels()));
    return switch (file.category()) {
      case MEMBER -> changed.orElse(true);
      case CONTROL_PLANE -> changed.orElse(false);
      case POLICY, OTHER -> false;
    };
  }

  /**
   * Whether a control plane's member has got the labels that this edit gives, and lost the others.
   */
  boolean hasReached(HubObject member) {
    var held = member.labels().fields();
    var wanted = after.labels().fields();
    return held.entrySet().containsAll(wanted.entrySet())
        && storedFields().mappingAt("metadata", "labels").fields().keySet().stream()
            .allMatch(key -> wanted.containsKey(key) || !held.containsKey(key));
  }

  Tree.Mapping storedFields() {
    return before.map(HubObject::fields).orElse(Tree.Mapping.EMPTY);
  }
}
