package dev.fleetwarden.domain.rbac;

import dev.fleetwarden.domain.delivery.Content;
import dev.fleetwarden.domain.delivery.LiveObject;
import java.util.HashSet;
import java.util.List;

/** What a RoleBinding or a ClusterRoleBinding says. */
public record BindingContent(RoleRef role, List<Subject> subjects) implements Content {
  public BindingContent {
    subjects = List.copyOf(subjects);
  }

  public static BindingContent of(LiveObject binding) {
    return (BindingContent) binding.content();
  }

  /** This binding, less the subjects that the other does not have. */
  BindingContent narrowedTo(BindingContent other) {
    if (subjects.equals(other.subjects)) {
      return this;
    }
    var allowed = new HashSet<>(other.subjects);
    return new BindingContent(role, subjects.stream().filter(allowed::contains).toList());
  }
}
