package dev.fleetwarden.cli.review.importing;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.files.Spelling;
import dev.fleetwarden.api.rbac.AggregationSpec;
import dev.fleetwarden.api.rbac.RbacMapper;
import dev.fleetwarden.api.rbac.RuleSpec;
import dev.fleetwarden.api.rbac.SubjectSpec;
import dev.fleetwarden.cli.review.input.ImportableKind;
import dev.fleetwarden.domain.delivery.object.Content;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.ObjectVersion;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.ownership.Manager;
import dev.fleetwarden.domain.rbac.BindingContent;
import dev.fleetwarden.domain.rbac.CatalogBuilder;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.rbac.RoleContent;
import dev.fleetwarden.domain.rbac.RoleRef;
import dev.fleetwarden.domain.rbac.Rule;
import dev.fleetwarden.domain.rbac.Subject;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.domain.validation.Violations;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Kubernetes' own roles and bindings. */
final class NativeRbac {
  private static final RbacMapper MAPPER = RbacMapper.create();

  record RoleBody(@Nullable List<RuleSpec> rules) {}

  record ClusterRoleBody(
      @Nullable List<RuleSpec> rules, @Nullable AggregationSpec aggregationRule) {}

  record BindingBody(@Nullable Ref roleRef, @Nullable List<SubjectSpec> subjects) {}

  record Ref(@Nullable String apiGroup, @Nullable String kind, @Nullable String name) {}

  private NativeRbac() {}

  static void addTo(CatalogBuilder builder, Sources sources) {
    sources.take(
        sources.undecided(document -> document.apiVersion().startsWith(RbacKinds.GROUP + "/")),
        NativeRbac::key,
        (source, key) -> add(builder, source, key));
  }

  static List<Rule> rules(@Nullable List<RuleSpec> rules) {
    return all("rules", rules, rule -> MAPPER.toDomain(rule));
  }

  static List<Subject> subjects(@Nullable List<SubjectSpec> subjects) {
    return all("subjects", subjects, subject -> MAPPER.toDomain(subject));
  }

  /** The group has no other kinds, so another is a misspelt one. */
  private static ObjectKey key(Source source) {
    var kind = source.document().kind();
    if (ImportableKind.of(source.document()).isEmpty()) {
      var known = RbacKinds.ALL.stream().map(ResourceKind::kind).toList();
      throw new InvalidSpecException(
          "kind",
          "is unknown; did you mean \"" + Spelling.nearest(kind, known).orElseThrow() + "\"?");
    }
    return source.key(!kind.startsWith("Cluster"));
  }

  private static void add(CatalogBuilder builder, Source source, ObjectKey key) {
    var metadata = source.metadata(!key.namespace().isEmpty());
    var content = RbacKinds.ROLES.contains(key.kind()) ? role(source, key) : binding(source);
    var object = new LiveObject(key, ObjectVersion.PROJECTED, metadata, content);
    if (Manager.isBootstrapped(source.stated())) {
      source.leaveOut("it is Kubernetes' own, which every cluster makes for itself");
    } else {
      CatalogBuilder.objection(object).ifPresentOrElse(source::lose, () -> builder.add(object));
    }
  }

  private static Content role(Source source, ObjectKey key) {
    if (key.kind().equals(RbacKinds.ROLE)) {
      return RoleContent.allowing(rules(source.body(RoleBody.class).rules()));
    }
    var body = source.body(ClusterRoleBody.class);
    var rules = rules(body.rules());
    var violations = new Violations();
    var selectors =
        violations.optional(
            "aggregationRule", body.aggregationRule(), AggregationSpec::toSelectors);
    violations.throwIfAny();
    if (selectors.isPresent() && !rules.isEmpty()) {
      source.leaveOut("rules", "Kubernetes overwrites the rules of an aggregated role");
    }
    return new RoleContent(rules, selectors.orElse(List.of()));
  }

  private static Content binding(Source source) {
    var body = source.body(BindingBody.class);
    var ref = Api.required(body.roleRef(), "roleRef");
    var name = Api.required(ref.name(), "roleRef.name");
    var group = requireNonNullElse(ref.apiGroup(), "");
    if (!group.isEmpty() && !group.equals(RbacKinds.GROUP)) {
      throw new InvalidSpecException("roleRef.apiGroup", "must be " + RbacKinds.GROUP);
    }
    var role =
        switch (ref.kind()) {
          case "Role" -> RoleRef.role(name);
          case "ClusterRole" -> RoleRef.clusterRole(name);
          case null, default ->
              throw new InvalidSpecException("roleRef.kind", "must be Role or ClusterRole");
        };
    var subjects = subjects(body.subjects());
    for (int i = 0; i < subjects.size(); i++) {
      var subject = subjects.get(i);
      if (subject.kind() != Subject.Kind.SERVICE_ACCOUNT && !subject.namespace().isEmpty()) {
        source.leaveOut("subjects[" + i + "].namespace", "only a ServiceAccount's means anything");
      }
    }
    return new BindingContent(role, subjects);
  }

  private static <S, T> List<T> all(String field, @Nullable List<S> items, Function<S, T> map) {
    var violations = new Violations();
    var mapped = violations.each(field, items, map);
    violations.throwIfAny();
    return mapped;
  }
}
