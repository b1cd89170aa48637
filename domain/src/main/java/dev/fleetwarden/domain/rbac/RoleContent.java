package dev.fleetwarden.domain.rbac;

import dev.fleetwarden.domain.delivery.Content;
import dev.fleetwarden.domain.delivery.LiveObject;
import java.util.List;

/**
 * What a Role or a ClusterRole says.
 *
 * @param aggregated whether a controller fills in the rules from other roles
 */
public record RoleContent(List<Rule> rules, boolean aggregated) implements Content {
  public RoleContent {
    rules = List.copyOf(rules);
  }

  public static RoleContent of(LiveObject role) {
    return (RoleContent) role.content();
  }

  public static RoleContent allowing(List<Rule> rules) {
    return new RoleContent(rules, false);
  }

  @Override
  public boolean isKeptByCluster() {
    return aggregated;
  }

  /** True only if this allows all that the other does; false may be said too cautiously. */
  boolean covers(RoleContent other) {
    return other.rules.stream()
        .allMatch(narrow -> rules.stream().anyMatch(wide -> wide.covers(narrow)));
  }

  /** This role, less whatever the other does not allow. */
  RoleContent narrowedTo(RoleContent other) {
    if (other.covers(this)) {
      return allowing(rules);
    }
    if (covers(other)) {
      return other;
    }
    return allowing(
        rules.stream()
            .flatMap(
                mine -> other.rules.stream().flatMap(theirs -> mine.intersect(theirs).stream()))
            .distinct()
            .toList());
  }
}
