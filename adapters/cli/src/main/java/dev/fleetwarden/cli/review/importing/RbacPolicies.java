package dev.fleetwarden.cli.review.importing;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.rbac.RuleSpec;
import dev.fleetwarden.cli.review.input.ImportableKind;
import dev.fleetwarden.domain.k0rdent.PolicyReference;
import dev.fleetwarden.domain.rbac.Binding;
import dev.fleetwarden.domain.rbac.CatalogBuilder;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.domain.validation.Violations;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** k0rdent's RBACPolicies. Each is for other clusters, so each becomes a catalog of its own. */
final class RbacPolicies {
  record Body(@Nullable Spec spec) {}

  record Spec(@Nullable List<Entry> bindings) {}

  record Entry(
      @Nullable String name,
      @Nullable String clusterRole,
      @Nullable List<RuleSpec> rules,
      @Nullable List<Who> subjects) {}

  record Who(@Nullable String kind, @Nullable String name) {}

  private RbacPolicies() {}

  /** By the policies' names. */
  static Map<String, CatalogBuilder> draftsOf(Sources sources) {
    var builders = new TreeMap<String, CatalogBuilder>();
    sources.take(
        sources.of(ImportableKind.RBAC_POLICY),
        Source::keyOfNamesake,
        (source, key) -> {
          if (builders.put(key.name(), draftOf(source)) != null) {
            throw new InvalidSpecException(
                "metadata.name", "is also that of another namespace's policy; import them apart");
          }
        });
    if (builders.size() > 1) {
      sources.warn(
          "k0rdent gives a cluster one RBACPolicy, and these catalogs all select the same members: "
              + Words.few(builders.keySet()));
    }
    return builders;
  }

  private static CatalogBuilder draftOf(Source source) {
    source.leaveOutMetadata(true);
    var spec = Api.required(source.body(Body.class).spec(), "spec");
    var violations = new Violations();
    var builder = new CatalogBuilder();
    violations.each("spec.bindings", spec.bindings(), RbacPolicies::binding).forEach(builder::add);
    violations.throwIfAny();
    return builder;
  }

  private static Binding binding(Entry entry) {
    return PolicyReference.binding(
        requireNonNullElse(entry.name(), ""),
        requireNonNullElse(entry.clusterRole(), ""),
        NativeRbac.rules(entry.rules()),
        requireNonNullElse(entry.subjects(), List.<Who>of()).stream()
            .map(who -> PolicyReference.subject(who.kind(), requireNonNullElse(who.name(), "")))
            .toList());
  }
}
