package dev.fleetwarden.domain.rbac;

import dev.fleetwarden.domain.delivery.ObjectKey;
import dev.fleetwarden.domain.delivery.Snapshot;
import dev.fleetwarden.domain.fleet.Names;
import dev.fleetwarden.domain.fleet.Violations;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One entry of a catalog: who gets which role, where and when.
 *
 * @param rules if given, the catalog owns the role too
 */
public record Binding(
    String name,
    RoleRef role,
    Optional<List<Rule>> rules,
    List<Subject> subjects,
    Scope scope,
    Window window) {
  private static final String NAME_RULE =
      "must be 1 to 253 characters, without / or %, and not . or ..";

  public Binding {
    var violations = new Violations();
    var roleField = role.namespaced() ? "role" : "clusterRole";
    violations.require(Names.isPathSegment(name), "name", NAME_RULE);
    violations.require(Names.isPathSegment(role.name()), roleField, NAME_RULE);
    violations.require(
        !role.namespaced() || scope instanceof Scope.Namespaces,
        roleField,
        "a namespaced Role needs namespaces or a namespaceSelector");
    rules =
        rules.map(
            given ->
                List.copyOf(
                    violations.each("rules", given, rule -> rule.validated(role.namespaced()))));
    subjects =
        violations.each("subjects", subjects, Subject::validated).stream().distinct().toList();
    violations.throwIfAny();
  }

  /** A lasting ClusterRoleBinding to a role that exists already. */
  public static Binding of(String name, String clusterRole, Subject... subjects) {
    return new Binding(
        name,
        RoleRef.clusterRole(clusterRole),
        Optional.empty(),
        List.of(subjects),
        Scope.CLUSTER,
        Window.ALWAYS);
  }

  /** The bindings that this entry stands for on a member. */
  List<ObjectKey> keysIn(Snapshot observed) {
    return switch (scope) {
      case Scope.Cluster _ -> List.of(ObjectKey.of(RbacKinds.CLUSTER_ROLE_BINDING, name));
      case Scope.Namespaces namespaces ->
          namespaces.in(observed).stream()
              .map(namespace -> new ObjectKey(RbacKinds.ROLE_BINDING, namespace, name))
              .toList();
    };
  }

  boolean sharesPlaceWith(Binding other) {
    return (scope instanceof Scope.Namespaces mine
            && other.scope instanceof Scope.Namespaces theirs)
        ? mine.overlaps(theirs)
        : scope.equals(other.scope);
  }

  /** Whether the two define one role in different ways. The order of the rules is no difference. */
  boolean disputesRoleWith(Binding other) {
    return role.equals(other.role)
        && rules.isPresent()
        && other.rules.isPresent()
        && !rules.equals(other.rules)
        && !Set.copyOf(rules.get()).equals(Set.copyOf(other.rules.get()));
  }
}
