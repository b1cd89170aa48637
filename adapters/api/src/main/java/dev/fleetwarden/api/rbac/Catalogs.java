package dev.fleetwarden.api.rbac;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.SelectorSpec;
import dev.fleetwarden.api.delivery.Intents;
import dev.fleetwarden.domain.delivery.Intent;
import dev.fleetwarden.domain.fleet.InvalidSpecException;
import dev.fleetwarden.domain.fleet.LabelSelector;
import dev.fleetwarden.domain.fleet.Violations;
import dev.fleetwarden.domain.rbac.Binding;
import dev.fleetwarden.domain.rbac.RbacCatalog;
import dev.fleetwarden.domain.rbac.RoleRef;
import dev.fleetwarden.domain.rbac.Scope;
import dev.fleetwarden.domain.rbac.Window;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** From an RBACCatalog to the domain's catalog. */
public final class Catalogs {
  private static final RbacMapper MAPPER = RbacMapper.create();

  private Catalogs() {}

  /** Throws {@link InvalidSpecException} with all that is wrong. */
  public static Intent toIntent(RBACCatalog resource) {
    return Intents.of(
        resource,
        RbacCatalog.KIND,
        spec -> {
          Blanks.refuseDropped(resource, spec.bindings());
          return toCatalog(spec.bindings());
        });
  }

  public static RbacCatalog toCatalog(@Nullable List<BindingSpec> specs) {
    RbacCatalog.checkSize(specs == null ? 0 : specs.size());
    var violations = new Violations();
    var bindings = violations.each("bindings", specs, Catalogs::toBinding);
    violations.throwIfAny();
    return new RbacCatalog(bindings);
  }

  private static Binding toBinding(BindingSpec spec) {
    var violations = new Violations();
    var name = violations.attempt("", () -> Api.required(spec.name(), "name"));
    var role = violations.attempt("", () -> role(spec.clusterRole(), spec.role()));
    var rules =
        Optional.ofNullable(spec.rules())
            .map(given -> violations.each("rules", given, rule -> MAPPER.toDomain(rule)));
    var subjects =
        violations.each("subjects", spec.subjects(), subject -> MAPPER.toDomain(subject));
    var selector =
        Optional.ofNullable(spec.namespaceSelector())
            .flatMap(given -> violations.attempt("namespaceSelector", () -> selector(given)));
    var scope = violations.attempt("", () -> Scope.of(spec.namespaces(), selector.orElse(null)));
    var startsAt = time(violations, "startsAt", spec.startsAt());
    var expiresAt = time(violations, "expiresAt", spec.expiresAt());
    violations.throwIfAny();
    return new Binding(
        name.orElseThrow(),
        role.orElseThrow(),
        rules,
        subjects,
        scope.orElseThrow(),
        new Window(startsAt, expiresAt));
  }

  private static RoleRef role(@Nullable String clusterRole, @Nullable String role) {
    if (clusterRole != null && role == null) {
      return RoleRef.clusterRole(clusterRole);
    }
    if (role != null && clusterRole == null) {
      return RoleRef.role(role);
    }
    throw new InvalidSpecException("", "give exactly one of clusterRole and role");
  }

  private static Optional<Instant> time(
      Violations violations, String field, @Nullable String text) {
    return Optional.ofNullable(text)
        .flatMap(given -> violations.attempt(field, () -> Api.time(given)));
  }

  private static LabelSelector selector(SelectorSpec given) {
    if (given.equals(Blanks.SELECTOR)) {
      throw new InvalidSpecException(
          "", "must not be blank; write {} for every namespace, or leave it out");
    }
    return given.toSelector();
  }
}
