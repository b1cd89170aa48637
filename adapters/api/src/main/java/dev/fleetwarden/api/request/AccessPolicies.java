package dev.fleetwarden.api.request;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.delivery.WideningBlanks;
import dev.fleetwarden.api.rbac.Catalogs;
import dev.fleetwarden.domain.lifecycle.Suspension;
import dev.fleetwarden.domain.rbac.Subject;
import dev.fleetwarden.domain.request.AccessPolicy;
import dev.fleetwarden.domain.time.GoDuration;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.domain.validation.Violations;

/** From the AccessPolicy kind to the domain's policy. */
public final class AccessPolicies {
  private AccessPolicies() {}

  /** Throws {@link InvalidSpecException} with all that is wrong. */
  public static AccessPolicy toPolicy(AccessPolicyResource resource) {
    var spec = Api.required(resource.getSpec(), "spec");
    var violations = new Violations();
    WideningBlanks.refuse(resource, violations);
    var policy = violations.attempt("spec", () -> toPolicy(resource, spec));
    violations.throwIfAny();
    return policy.orElseThrow();
  }

  private static AccessPolicy toPolicy(AccessPolicyResource resource, AccessPolicySpec spec) {
    var violations = new Violations();
    var members =
        violations.attempt(
            "clusterSelector", () -> Api.required(spec.clusterSelector(), "").toSelector());
    violations.require(spec.requesters() != null, "requesters", "is required");
    violations.require(spec.clusterRoles() != null, "clusterRoles", "is required");
    var requesters = violations.each("requesters", spec.requesters(), AccessPolicies::subject);
    var approvers = violations.each("approvers", spec.approvers(), AccessPolicies::subject);
    var roles = violations.each("clusterRoles", spec.clusterRoles(), name -> name);
    var scope =
        violations.attempt(
            "",
            () -> Catalogs.scope(spec.clusterWide(), spec.namespaces(), spec.namespaceSelector()));
    var longest =
        violations.attempt(
            "maxDuration", () -> GoDuration.parse("", Api.required(spec.maxDuration(), "")));
    var secret =
        violations.optional(
            "notifySecretRef", spec.notifySecretRef(), ref -> Api.required(ref.name(), "name"));
    violations.throwIfAny();
    return new AccessPolicy(
        Api.fleetOf(resource),
        resource.getMetadata().getName(),
        members.orElseThrow(),
        requesters,
        approvers,
        requireNonNullElse(spec.approvals(), AccessPolicy.DEFAULT_APPROVALS),
        roles,
        scope.orElseThrow(),
        longest.orElseThrow(),
        secret,
        Suspension.of(
            Boolean.TRUE.equals(spec.suspend()),
            Api.generationOf(resource),
            Api.annotation(resource, Suspension.STAGED_AT)));
  }

  public static Subject subject(AccessPolicySpec.PersonSpec spec) {
    var name = Api.required(spec.name(), "name");
    return switch (Api.required(spec.kind(), "kind")) {
      case "User" -> Subject.user(name);
      case "Group" -> Subject.group(name);
      default -> throw new InvalidSpecException("kind", "must be User or Group");
    };
  }
}
