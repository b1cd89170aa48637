package dev.fleetwarden.hub.project;

import dev.fleetwarden.api.SelectorSpec;
import dev.fleetwarden.api.project.ProjectPolicies;
import dev.fleetwarden.api.project.ProjectPolicyResource;
import dev.fleetwarden.api.project.ProjectResource;
import dev.fleetwarden.api.project.ProjectSpec;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.project.ProjectOffer;
import dev.fleetwarden.domain.validation.Violations;
import dev.fleetwarden.kubeclient.control.Controller;
import dev.fleetwarden.kubeclient.control.ControllerOptions;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each self-service project on the members of its ProjectPolicy, for as long as that offers
 * any.
 */
public final class RequestedProjectController extends Controller<ProjectResource> {
  /** The CRD takes no edit that empties a selector, as a policy that was made anew may need. */
  private static final LabelSelector EVERY_MEMBER =
      new LabelSelector(
          Set.of(
              new LabelSelector.Requirement(
                  Member.NAME_LABEL, LabelSelector.Operator.EXISTS, Set.of())));

  public RequestedProjectController(WatchCaches caches) {
    super(caches, ControllerOptions.of(ProjectResource.class).withConcurrency(8));
  }

  @Override
  protected boolean changed(@Nullable ProjectResource before, @Nullable ProjectResource after) {
    return isEdit(before, after);
  }

  @Override
  protected Next reconcile(Reconciliation<ProjectResource> pass) {
    selectorToFollow(caches, pass, offer -> !offer.suspended())
        .ifPresent(wanted -> select(pass.object(), wanted));
    return Next.REST;
  }

  /** Whether the project has yet to get its policy's selector, which a suspension holds back. */
  static boolean isBehind(WatchCaches caches, Reconciliation<ProjectResource> pass) {
    return selectorToFollow(caches, pass, _ -> true).isPresent();
  }

  private static Optional<LabelSelector> selectorToFollow(
      WatchCaches caches, Reconciliation<ProjectResource> pass, Predicate<ProjectOffer> counts) {
    var spec = pass.object().getSpec();
    var current = Violations.ifValid(() -> spec.toOptions().selector());
    return Optional.ofNullable(spec)
        .map(ProjectSpec::selfService)
        .map(ProjectSpec.SelfService::policy)
        .flatMap(
            name ->
                pass.read(
                    caches.of(ProjectPolicyResource.class),
                    new ObjectName(pass.name().namespace(), name)))
        .flatMap(ProjectPolicies::offerOf)
        .filter(counts)
        .map(offer -> offer.policy().options().selector())
        .map(
            wanted ->
                wanted.equals(LabelSelector.EVERYTHING) && !current.equals(Optional.of(wanted))
                    ? EVERY_MEMBER
                    : wanted)
        .filter(wanted -> !current.equals(Optional.of(wanted)));
  }

  private void select(ProjectResource project, LabelSelector members) {
    var edited = Json.tree(project);
    edited.withObjectProperty("spec").set("clusterSelector", Json.tree(SelectorSpec.of(members)));
    var _ = caches.connection().client().save(Json.convert(edited, ProjectResource.class));
  }
}
