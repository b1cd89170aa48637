package dev.fleetwarden.cli.review.importing;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.SelectorSpec;
import dev.fleetwarden.api.rbac.SubjectSpec;
import dev.fleetwarden.cli.review.input.ImportableKind;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.rbac.Binding;
import dev.fleetwarden.domain.rbac.CatalogBuilder;
import dev.fleetwarden.domain.rbac.RoleRef;
import dev.fleetwarden.domain.rbac.Scope;
import dev.fleetwarden.domain.rbac.Subject;
import dev.fleetwarden.domain.rbac.Window;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.domain.validation.Violations;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** rbac-manager's RBACDefinitions, as the bindings that it makes of them, under its names. */
final class RbacDefinitions {
  private final CatalogBuilder builder;
  private final Source source;
  private final Violations violations = new Violations();

  record Body(@Nullable List<Entry> rbacBindings) {}

  record Entry(
      @Nullable String name,
      @Nullable List<Who> subjects,
      @Nullable List<ClusterGrant> clusterRoleBindings,
      @Nullable List<Grant> roleBindings) {}

  record Who(
      @Nullable String kind,
      @Nullable String name,
      @Nullable String namespace,
      @Nullable String apiGroup,
      @Nullable List<String> imagePullSecrets,
      @Nullable Boolean automountServiceAccountToken) {}

  record ClusterGrant(@Nullable String clusterRole) {}

  record Grant(
      @Nullable String clusterRole,
      @Nullable String role,
      @Nullable String namespace,
      @Nullable SelectorSpec namespaceSelector) {}

  private RbacDefinitions(CatalogBuilder builder, Source source) {
    this.builder = builder;
    this.source = source;
  }

  static void addTo(CatalogBuilder builder, Sources sources) {
    sources.take(
        sources.of(ImportableKind.RBAC_DEFINITION),
        source -> source.key(false),
        (source, key) -> new RbacDefinitions(builder, source).add(key.name()));
  }

  private void add(String definition) {
    source.leaveOutMetadata(false);
    each(
        "rbacBindings",
        source.body(Body.class).rbacBindings(),
        (path, entry) -> {
          var prefix = definition + "-" + Api.required(entry.name(), "name") + "-";
          var subjects = subjects(path, entry);
          each(
              path + ".clusterRoleBindings",
              entry.clusterRoleBindings(),
              (_, grant) -> {
                var role = Api.required(grant.clusterRole(), "clusterRole");
                bind(prefix + role, RoleRef.clusterRole(role), subjects, Scope.CLUSTER);
              });
          each(
              path + ".roleBindings",
              entry.roleBindings(),
              (at, grant) -> bindInNamespaces(at, grant, prefix, subjects));
        });
    violations.throwIfAny();
  }

  private List<Subject> subjects(String path, Entry entry) {
    var specs = new ArrayList<SubjectSpec>();
    each(
        path + ".subjects",
        entry.subjects(),
        (at, who) -> {
          boolean account = "ServiceAccount".equals(who.kind());
          specs.add(
              new SubjectSpec(who.kind(), who.name(), account ? who.namespace() : null, null));
          if (account) {
            source.leaveOut(
                at,
                "the ServiceAccount %s is bound, but a catalog does not create it"
                    .formatted(who.name()));
          } else if (who.namespace() != null) {
            source.leaveOut(at + ".namespace", "only a ServiceAccount's means anything");
          }
          if (who.imagePullSecrets() != null) {
            source.leaveOut(at + ".imagePullSecrets", "it belongs on the ServiceAccount");
          }
          if (who.automountServiceAccountToken() != null) {
            source.leaveOut(
                at + ".automountServiceAccountToken", "it belongs on the ServiceAccount");
          }
        });
    return NativeRbac.subjects(specs);
  }

  private void bindInNamespaces(String path, Grant grant, String prefix, List<Subject> subjects) {
    var namespace = requireNonNullElse(grant.namespace(), "");
    var clusterRole = requireNonNullElse(grant.clusterRole(), "");
    var role = requireNonNullElse(grant.role(), "");
    var scope = scope(path, grant.namespaceSelector(), namespace);
    if (!clusterRole.isEmpty()) {
      if (!role.isEmpty()) {
        source.leaveOut(path + ".role", "rbac-manager ignores it beside a clusterRole");
      }
      bind(prefix + clusterRole, RoleRef.clusterRole(clusterRole), subjects, scope);
    } else if (!role.isEmpty()) {
      bind(prefix + role + "-" + namespace, RoleRef.role(role), subjects, scope);
    } else {
      throw new InvalidSpecException("", "needs a clusterRole or a role");
    }
  }

  /** To rbac-manager, {@code {}} is no selector, while {@code matchLabels: {}} selects all. */
  private Scope scope(String path, @Nullable SelectorSpec selector, String namespace) {
    if (selector == null
        || (selector.matchLabels() == null
            && requireNonNullElse(selector.matchExpressions(), List.of()).isEmpty())) {
      if (namespace.isEmpty()) {
        throw new InvalidSpecException("", "needs a namespace or a namespaceSelector");
      }
      return Scope.of(List.of(namespace), null);
    }
    if (!namespace.isEmpty()) {
      source.leaveOut(path + ".namespace", "rbac-manager ignores it beside a namespaceSelector");
    }
    var labels = selector.toSelector();
    return labels.equals(LabelSelector.EVERYTHING)
        ? Scope.Namespaces.EVERY
        : Scope.of(null, labels);
  }

  private void bind(String name, RoleRef role, List<Subject> subjects, Scope scope) {
    builder.add(new Binding(name, role, Optional.empty(), subjects, scope, Window.ALWAYS));
  }

  /** As {@link Violations#each}, for a step that needs to know where its item is. */
  private <T> void each(String field, @Nullable List<T> items, BiConsumer<String, T> step) {
    for (int i = 0; items != null && i < items.size(); i++) {
      var path = field + "[" + i + "]";
      try {
        step.accept(path, items.get(i));
      } catch (InvalidSpecException e) {
        e.violations().stream()
            .map(each -> each.under(path))
            .forEach(each -> violations.add(each.field(), each.message()));
      }
    }
  }
}
