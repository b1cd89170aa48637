package dev.fleetwarden.hub.project;

import static java.util.Objects.requireNonNull;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.delivery.Intents;
import dev.fleetwarden.api.project.ProjectResource;
import dev.fleetwarden.api.project.ProjectTemplateResource;
import dev.fleetwarden.api.project.Projects;
import dev.fleetwarden.api.project.ValueSecrets;
import dev.fleetwarden.application.project.GenerateValues;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.placement.DesiredState;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.delivery.policy.PolicyKind;
import dev.fleetwarden.domain.validation.Names;
import dev.fleetwarden.hub.delivery.PolicySource;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The Projects, with their templates and generated values, for the controller of policies. */
public final class ProjectSource extends PolicySource<ProjectResource> {
  private final WatchCaches caches;
  private final GenerateValues values;
  private final Map<PolicyId, Inputs> inputs = new ConcurrentHashMap<>();

  /** {@code versions} tell the template and the Secret from their earlier selves. */
  private record Inputs(
      Optional<ProjectTemplateResource> template, List<String> versions, boolean behind) {}

  public ProjectSource(WatchCaches caches, GenerateValues values) {
    super(Projects.TYPE);
    this.caches = caches;
    this.values = values;
  }

  @Override
  public PolicyKind kindOf(ProjectResource resource) {
    return Projects.kindOf(resource);
  }

  @Override
  public boolean readInputs(Reconciliation<ProjectResource> pass) {
    var template = Projects.templateOf(pass.object()).flatMap(name -> template(pass, name));
    var secret =
        template.flatMap(_ -> pass.secret(ValueSecrets.nameFor(Intents.idOf(pass.object()))));
    var now =
        new Inputs(
            template,
            List.of(
                template
                    .map(it -> it.getMetadata().getUid() + "@" + Api.generationOf(it))
                    .orElse(""),
                secret.map(it -> it.getMetadata().getResourceVersion()).orElse("")),
            RequestedProjectController.offerOf(caches, pass)
                .filter(offer -> offer.isAheadOf(Projects.selectorOf(pass.object())))
                .isPresent());
    var before = inputs.put(Intents.idOf(pass.object()), now);
    return before == null
        || !before.versions().equals(now.versions())
        || before.behind() != now.behind();
  }

  @Override
  public Intent intent(ProjectResource resource) {
    var id = Intents.idOf(resource);
    var read = requireNonNull(inputs.get(id));
    if (read.behind()) {
      return Intents.withoutPolicy(resource, kindOf(resource), new DesiredState.Suspended());
    }
    return Projects.toIntent(
        resource, read.template(), (template, details) -> values.of(id, template, details));
  }

  @Override
  public void withdrawn(ProjectResource resource) {
    if (!resource.getSpec().orphans()) {
      values.discard(Intents.idOf(resource));
    }
  }

  @Override
  public void forget(PolicyId project) {
    inputs.remove(project);
  }

  /**
   * One that was applied just before its project may not be cached yet, and apply ends on Invalid.
   */
  private Optional<ProjectTemplateResource> template(
      Reconciliation<ProjectResource> pass, String name) {
    var fleet = pass.name().namespace();
    return pass.read(caches.of(ProjectTemplateResource.class), new ObjectName(fleet, name))
        .or(
            () ->
                Optional.of(name)
                    .filter(Names::isDnsSubdomain)
                    .flatMap(
                        _ ->
                            caches
                                .connection()
                                .client()
                                .get(ProjectTemplateResource.class, fleet, name)));
  }
}
