package dev.fleetwarden.domain.access;

import dev.fleetwarden.domain.rbac.Rule;
import java.util.List;
import java.util.Optional;

/** What someone might do, as the question "who can?" puts it. */
public sealed interface Question {
  String verb();

  /** Whether a binding in this namespace bears on the question; "" is cluster-wide. */
  boolean concerns(String bindingNamespace);

  /** Whether the rule allows it; for a question that names no object, on at least one object. */
  boolean isAllowedBy(Rule rule);

  /**
   * A question about a resource.
   *
   * @param resource its plural, with {@code /subresource} if there is one
   * @param name empty for any object
   */
  record OnResource(String verb, String group, String resource, Optional<String> name, Where where)
      implements Question {
    @Override
    public boolean concerns(String bindingNamespace) {
      return bindingNamespace.isEmpty()
          || switch (where) {
            case Where.Anywhere _ -> true;
            case Where.ClusterWide _ -> false;
            case Where.In(var namespace) -> namespace.equals(bindingNamespace);
          };
    }

    @Override
    public boolean isAllowedBy(Rule rule) {
      var names = name.map(List::of).orElse(rule.resourceNames());
      return rule.covers(
          new Rule(List.of(verb), List.of(group), List.of(resource), names, List.of()));
    }
  }

  /** A question about a path that is no resource, such as {@code /metrics}. */
  record OnUrl(String verb, String path) implements Question {
    @Override
    public boolean concerns(String bindingNamespace) {
      return bindingNamespace.isEmpty();
    }

    @Override
    public boolean isAllowedBy(Rule rule) {
      return rule.covers(new Rule(List.of(verb), List.of(), List.of(), List.of(), List.of(path)));
    }
  }

  /** Whose RoleBindings count, beside the ClusterRoleBindings. */
  sealed interface Where {
    record Anywhere() implements Where {}

    record ClusterWide() implements Where {}

    record In(String namespace) implements Where {}
  }
}
