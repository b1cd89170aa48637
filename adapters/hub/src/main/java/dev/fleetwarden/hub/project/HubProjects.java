package dev.fleetwarden.hub.project;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.delivery.Intents;
import dev.fleetwarden.api.project.ProjectResource;
import dev.fleetwarden.api.project.Projects;
import dev.fleetwarden.api.project.ValueSecrets;
import dev.fleetwarden.application.project.PendingNameStore;
import dev.fleetwarden.application.project.ProjectStore;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.digest.Digests;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.project.PendingNames;
import dev.fleetwarden.domain.project.ProjectDetails;
import dev.fleetwarden.domain.project.ProjectOffer;
import dev.fleetwarden.domain.project.StoredProject;
import dev.fleetwarden.domain.validation.Violations;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.ListQuery;
import dev.fleetwarden.kubeclient.watch.Lister;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The hub's Projects, and each person's pending names in a ConfigMap beside them. */
public final class HubProjects implements ProjectStore, PendingNameStore {
  /** A digest of the requester's name, which itself may be no label value. */
  private static final String REQUESTER = "fleetwarden.dev/requester";

  private final KubeConnection hub;

  public HubProjects(KubeConnection hub) {
    this.hub = hub.unfenced();
  }

  @Override
  public Optional<StoredProject> read(PolicyId id) {
    return ask(() -> hub.client().get(ProjectResource.class, id.fleet().value(), id.name()))
        .map(Projects::stored);
  }

  @Override
  public List<StoredProject> requestedBy(FleetName fleet, String user) {
    var query =
        ListQuery.of(ProjectResource.class)
            .in(fleet.value())
            .labels(REQUESTER + "=" + Digests.of(user));
    return ask(() -> Lister.matching(hub, ProjectResource.class, query)).stream()
        .map(Projects::stored)
        .filter(project -> project.requester().equals(Optional.of(user)))
        .toList();
  }

  @Override
  public boolean holdsValuesOf(PolicyId id) {
    return ask(() -> hub.client().get(Secret.class, id.fleet().value(), ValueSecrets.nameFor(id)))
        .isPresent();
  }

  @Override
  public boolean create(ProjectOffer offer, ProjectDetails project) {
    var resource = Projects.requested(offer, project);
    resource
        .getMetadata()
        .setLabels(Map.of(REQUESTER, Digests.of(project.requester().orElseThrow())));
    // The controller would add it first, while the requester waits.
    resource.getMetadata().setFinalizers(List.of(Intents.FINALIZER));
    return ask(() -> ApiFailures.unlessRefused(hub.client().resource(resource)::create, 409))
        .isPresent();
  }

  @Override
  public boolean delete(StoredProject project) {
    var resource =
        ObjectName.named(new ProjectResource(), project.id().fleet().value(), project.id().name());
    resource.getMetadata().setUid(project.version().uid());
    resource.getMetadata().setResourceVersion(project.version().resourceVersion());
    return ask(() -> ApiFailures.unlessRefused(() -> hub.client().deleteUnchanged(resource), 409))
        .orElse(false);
  }

  @Override
  public Stored load(FleetName fleet, String user) {
    var found = ask(() -> hub.client().get(ConfigMap.class, fleet.value(), pendingOf(user)));
    var lapses = new HashMap<String, Instant>();
    found.ifPresent(
        map ->
            map.getData()
                .forEach(
                    (name, time) ->
                        Violations.ifValid(() -> Api.time(time))
                            .ifPresent(lapse -> lapses.put(name, lapse))));
    return new Stored(
        new PendingNames(lapses), found.map(map -> map.getMetadata().getResourceVersion()));
  }

  /** An empty one is kept: were it deleted, a save from before its making would succeed. */
  @Override
  public boolean save(FleetName fleet, String user, PendingNames names, Stored basis) {
    var map = ObjectName.named(new ConfigMap(), fleet.value(), pendingOf(user));
    basis.version().ifPresent(map.getMetadata()::setResourceVersion);
    map.getMetadata().setLabels(Map.of(PendingNames.MARK, "true"));
    map.setData(
        names.lapses().entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().toString())));
    return ask(() -> ApiFailures.unlessRefused(() -> hub.client().save(map), 409)).isPresent();
  }

  private static String pendingOf(String user) {
    return "fleetwarden-requester-" + Digests.of(user);
  }

  private static <R> R ask(Supplier<R> call) {
    try {
      return call.get();
    } catch (KubernetesClientException e) {
      throw new Unavailable("Cannot reach the hub's projects: " + ApiFailures.message(e), e);
    }
  }
}
