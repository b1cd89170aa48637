package dev.fleetwarden.hub.project;

import dev.fleetwarden.api.SelectorSpec;
import dev.fleetwarden.api.project.ProjectPolicies;
import dev.fleetwarden.api.project.ProjectPolicyResource;
import dev.fleetwarden.api.project.ProjectResource;
import dev.fleetwarden.api.project.ProjectSpec;
import dev.fleetwarden.api.project.Projects;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.project.ProjectOffer;
import dev.fleetwarden.kubeclient.control.Controller;
import dev.fleetwarden.kubeclient.control.ControllerOptions;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each self-service project on the members of its ProjectPolicy, for as long as that offers
 * any.
 */
public final class RequestedProjectController extends Controller<ProjectResource> {
  public RequestedProjectController(WatchCaches caches) {
    super(caches, ControllerOptions.of(ProjectResource.class).withConcurrency(8));
  }

  @Override
  protected boolean changed(@Nullable ProjectResource before, @Nullable ProjectResource after) {
    return isEdit(before, after);
  }

  @Override
  protected Next reconcile(Reconciliation<ProjectResource> pass) {
    offerOf(caches, pass)
        .flatMap(offer -> offer.selectorFor(Projects.selectorOf(pass.object())))
        .ifPresent(wanted -> select(pass.object(), wanted));
    return Next.REST;
  }

  static Optional<ProjectOffer> offerOf(WatchCaches caches, Reconciliation<ProjectResource> pass) {
    return Optional.ofNullable(pass.object().getSpec())
        .map(ProjectSpec::selfService)
        .map(ProjectSpec.SelfService::policy)
        .flatMap(
            name ->
                pass.read(
                    caches.of(ProjectPolicyResource.class),
                    new ObjectName(pass.name().namespace(), name)))
        .flatMap(ProjectPolicies::offerOf);
  }

  private void select(ProjectResource project, LabelSelector members) {
    var edited = Json.tree(project);
    edited.withObjectProperty("spec").set("clusterSelector", Json.tree(SelectorSpec.of(members)));
    var _ = caches.connection().client().save(Json.convert(edited, ProjectResource.class));
  }
}
