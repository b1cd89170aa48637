package dev.fleetwarden.api.project;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.Conditions;
import dev.fleetwarden.api.SelectorSpec;
import dev.fleetwarden.api.delivery.Intents;
import dev.fleetwarden.api.delivery.PolicySpec;
import dev.fleetwarden.api.delivery.PolicyType;
import dev.fleetwarden.api.delivery.WideningBlanks;
import dev.fleetwarden.api.rbac.RbacMapper;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectVersion;
import dev.fleetwarden.domain.delivery.placement.DesiredState;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.project.GeneratedValues;
import dev.fleetwarden.domain.project.Project;
import dev.fleetwarden.domain.project.ProjectDetails;
import dev.fleetwarden.domain.project.ProjectKind;
import dev.fleetwarden.domain.project.ProjectOffer;
import dev.fleetwarden.domain.project.ProjectTemplate;
import dev.fleetwarden.domain.project.StoredProject;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.domain.validation.Names;
import dev.fleetwarden.domain.validation.Violations;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Between the Project kind and the domain's project. */
public final class Projects {
  /** With no template at hand, so that it serves only to say which projects exist. */
  public static final PolicyType<ProjectResource> TYPE =
      new PolicyType<>(
          ProjectResource.class,
          new ProjectKind.Missing(),
          resource -> toIntent(resource, Optional.empty(), (_, _) -> GeneratedValues.NONE));

  private static final RbacMapper SUBJECTS = RbacMapper.create();

  private Projects() {}

  public static ProjectKind kindOf(ProjectResource resource) {
    var name = resource.getMetadata().getName();
    return resource.isMarkedForDeletion()
        ? new ProjectKind.Deleted(name, requesterOf(resource))
        : new ProjectKind.Existing(name);
  }

  /** All but the template is judged. Throws {@link InvalidSpecException} with all that is wrong. */
  public static ProjectDetails toDetails(ProjectResource resource) {
    var spec = Api.required(resource.getSpec(), "spec");
    var violations = new Violations();
    violations.require(
        Names.isDnsLabel(resource.getMetadata().getName()),
        "metadata.name",
        "must be that of a namespace: at most 63 lower-case letters, digits and dashes");
    WideningBlanks.refuse(resource, violations);
    var _ = violations.attempt("spec", spec::toOptions);
    var details = violations.attempt("spec", () -> toDetails(resource, spec));
    violations.throwIfAny();
    return details.orElseThrow();
  }

  /** Valid or not. */
  public static StoredProject stored(ProjectResource resource) {
    var spec = resource.getSpec();
    return new StoredProject(
        Intents.idOf(resource),
        new ObjectVersion(
            resource.getMetadata().getUid(), resource.getMetadata().getResourceVersion()),
        requireNonNullElse(spec.displayName(), ""),
        new Violations().each("", spec.admins(), admin -> SUBJECTS.toDomain(admin)),
        requesterOf(resource),
        !spec.orphans() && !spec.suspends() && !Boolean.TRUE.equals(spec.adopt()),
        resource.isMarkedForDeletion(),
        Conditions.current(resource));
  }

  public static ProjectResource requested(ProjectOffer offer, ProjectDetails project) {
    var resource = new ProjectResource();
    resource.getMetadata().setNamespace(offer.id().fleet().value());
    resource.getMetadata().setName(project.name());
    resource.setSpec(
        new ProjectSpec(
            SelectorSpec.of(offer.policy().options().selector()),
            project.admins().stream().map(SUBJECTS::toSpec).toList(),
            project.displayName().isEmpty() ? null : project.displayName(),
            project.description().isEmpty() ? null : project.description(),
            offer.template().orElse(null),
            null,
            null,
            null,
            null,
            PolicySpec.DeletionPolicy.DELETE,
            null,
            null,
            null,
            new ProjectSpec.SelfService(offer.id().name(), project.requester().orElseThrow())));
    return resource;
  }

  /** Empty if it is invalid. */
  public static Optional<LabelSelector> selectorOf(ProjectResource resource) {
    return Violations.ifValid(() -> resource.getSpec().toOptions().selector());
  }

  public static Optional<String> templateOf(ProjectResource resource) {
    return Optional.ofNullable(resource.getSpec()).map(ProjectSpec::template);
  }

  /**
   * Throws {@link InvalidSpecException}.
   *
   * @param template the one that the project names, if the fleet has it
   * @param values gives the project's generated values, once all else is known to be valid
   */
  public static Intent toIntent(
      ProjectResource resource,
      Optional<ProjectTemplateResource> template,
      BiFunction<ProjectTemplate, ProjectDetails, GeneratedValues> values) {
    var details = toDetails(resource);
    var named = templateOf(resource);
    var used =
        ofTemplate(
            named,
            () ->
                named.isEmpty()
                    ? ProjectTemplate.NONE
                    : Templates.toProjectTemplate(
                        template.orElseThrow(
                            () ->
                                new InvalidSpecException("", "the fleet has none of that name"))));
    if (used.suspended() || resource.getSpec().suspends()) {
      return Intents.withoutPolicy(resource, kindOf(resource), new DesiredState.Suspended());
    }
    var contents =
        ofTemplate(
            named, () -> used.contentsFor(details, values.apply(used, details), Templates.JSON));
    return Intents.of(
        resource,
        kindOf(resource),
        _ -> new Project(details.name(), details.requester(), contents));
  }

  private static <T> T ofTemplate(Optional<String> name, Supplier<T> step) {
    try {
      return step.get();
    } catch (InvalidSpecException e) {
      throw name.map(
              it ->
                  new InvalidSpecException(
                      "spec.template", ProjectTemplate.KIND + " " + it + ": " + e.getMessage()))
          .orElseGet(() -> new InvalidSpecException("spec.parameters", "need a template"));
    }
  }

  private static ProjectDetails toDetails(ProjectResource resource, ProjectSpec spec) {
    var violations = new Violations();
    violations.require(spec.admins() != null, "admins", "is required");
    var admins = violations.each("admins", spec.admins(), admin -> SUBJECTS.toDomain(admin));
    var labels = Templates.texts("labels", spec.labels(), violations);
    var annotations = Templates.texts("annotations", spec.annotations(), violations);
    var parameters = Templates.texts("parameters", spec.parameters(), violations);
    violations.require(
        parameters.isEmpty() || spec.template() != null, "parameters", "need a template");
    violations.throwIfAny();
    return new ProjectDetails(
        resource.getMetadata().getName(),
        admins,
        requireNonNullElse(spec.displayName(), ""),
        requireNonNullElse(spec.description(), ""),
        requesterOf(resource),
        Metadata.of(new Labels(labels), annotations),
        parameters);
  }

  private static Optional<String> requesterOf(ProjectResource resource) {
    return Optional.ofNullable(resource.getSpec())
        .map(ProjectSpec::selfService)
        .map(ProjectSpec.SelfService::requester);
  }
}
