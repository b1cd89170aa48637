package dev.fleetwarden.api.project;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.api.SelectorSpec;
import dev.fleetwarden.api.delivery.Intents;
import dev.fleetwarden.domain.delivery.Intent;
import dev.fleetwarden.domain.delivery.Stance;
import dev.fleetwarden.domain.delivery.Terms;
import dev.fleetwarden.domain.fleet.GoDuration;
import dev.fleetwarden.domain.fleet.LabelSelector;
import dev.fleetwarden.domain.fleet.Violations;
import dev.fleetwarden.domain.project.Pool;
import dev.fleetwarden.domain.project.ProjectAnnotations;
import dev.fleetwarden.domain.project.ProjectPolicy;
import java.util.Optional;

/** From a ProjectPolicy resource to the domain's policy. */
public final class ProjectPolicies {
  private ProjectPolicies() {}

  /** Throws {@link InvalidSpecException} with all that is wrong. */
  public static Intent toIntent(ProjectPolicyResource resource) {
    var terms =
        Intents.withoutPolicy(resource, ProjectAnnotations.KIND, new Stance.Suspended()).terms();
    return Intents.of(
        resource, ProjectAnnotations.KIND, spec -> ProjectAnnotations.of(toPolicy(terms, spec)));
  }

  private static ProjectPolicy toPolicy(Terms terms, ProjectPolicySpec spec) {
    var violations = new Violations();
    var selector =
        violations.attempt(
            "namespaceSelector",
            () ->
                Optional.ofNullable(spec.namespaceSelector())
                    .map(SelectorSpec::toSelector)
                    .orElse(LabelSelector.EVERYTHING));
    var pool =
        violations.attempt(
            "securityAllocation",
            () ->
                Optional.ofNullable(spec.securityAllocation())
                    .map(ProjectPolicies::toPool)
                    .orElse(Pool.DEFAULT));
    var reuseAfter =
        violations.attempt(
            "",
            () ->
                Optional.ofNullable(spec.reuseAfter())
                    .map(text -> GoDuration.parse("reuseAfter", text))
                    .orElse(ProjectPolicy.DEFAULT_REUSE_AFTER));
    violations.throwIfAny();
    return new ProjectPolicy(
        terms, selector.orElseThrow(), pool.orElseThrow(), reuseAfter.orElseThrow());
  }

  private static Pool toPool(ProjectPolicySpec.SecurityAllocation given) {
    return Pool.parse(
        requireNonNullElse(given.uidRange(), Pool.DEFAULT_UID_RANGE),
        requireNonNullElse(given.mcsRange(), Pool.DEFAULT_MCS_RANGE),
        requireNonNullElse(given.mcsLabelsPerProject(), Pool.DEFAULT_LABELS_PER_PROJECT));
  }
}
