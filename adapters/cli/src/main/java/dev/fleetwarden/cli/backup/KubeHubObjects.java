package dev.fleetwarden.cli.backup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.application.backup.HubObjects;
import dev.fleetwarden.domain.backup.FleetObject;
import dev.fleetwarden.domain.backup.GroupKind;
import dev.fleetwarden.domain.backup.ObjectRef;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.validation.Names;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.transport.TypedClient;
import dev.fleetwarden.kubeclient.watch.ListQuery;
import dev.fleetwarden.kubeclient.watch.Lister;
import io.fabric8.kubernetes.api.model.APIResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GroupVersionForDiscovery;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A hub's objects, read and written as the caller. Its discovery says what kinds there are. */
final class KubeHubObjects implements HubObjects {
  private final KubeConnection hub;
  private final Map<String, List<APIResource>> served = new ConcurrentHashMap<>();
  private final Map<String, List<String>> versions = new ConcurrentHashMap<>();

  KubeHubObjects(KubeConnection hub) {
    this.hub = hub;
  }

  @Override
  public Set<GroupKind> ourKinds() {
    return calling(
        () ->
            apiVersionsOf(Api.GROUP).stream()
                .flatMap(version -> kindsAt(version).stream())
                .map(each -> GroupKind.ours(each.getKind()))
                .collect(Collectors.toCollection(LinkedHashSet::new)));
  }

  @Override
  public Optional<List<FleetObject>> list(GroupKind kind, FleetName fleet) {
    return calling(
        () ->
            resourceOf(kind)
                .map(
                    resource ->
                        Lister.read(
                                hub,
                                ListQuery.of(resource).in(fleet.value()),
                                item -> decode(item, resource, kind))
                            .items()));
  }

  @Override
  public Optional<FleetObject> find(ObjectRef object) {
    if (!Names.isPathSegment(object.name())) {
      return Optional.empty();
    }
    return calling(
        () ->
            resourceOf(object.kind())
                .flatMap(
                    resource ->
                        Optional.ofNullable(
                                operations(resource, object).withName(object.name()).get())
                            .map(found -> decode(Json.tree(found), resource, object.kind()))));
  }

  @Override
  public Optional<FleetObject> save(FleetObject object, boolean dryRun) {
    return calling(
        () -> {
          var resource =
              resourceAt(object.apiVersion(), object.kind())
                  .orElseThrow(
                      () ->
                          new Failed(
                              "the hub does not serve it at "
                                  + object.apiVersion()
                                  + "; install its CRD first",
                              false));
          var json = FleetObjects.json(object);
          var managed = json.withObjectProperty("metadata").remove(ManagedFields.FIELD);
          var target =
              operations(resource, object.ref())
                  .resource(Json.convert(json, GenericKubernetesResource.class));
          return ApiFailures.unlessRefused(() -> write(object, target, dryRun), 409)
              .map(saved -> managed == null || dryRun ? saved : handBack(managed, saved, target))
              .map(saved -> decode(Json.tree(saved), resource, object.kind()));
        });
  }

  private static GenericKubernetesResource write(
      FleetObject object, Resource<GenericKubernetesResource> target, boolean dryRun) {
    boolean isNew = object.uid().isEmpty();
    if (object.is(GroupKind.REVISION)) {
      // Its data must stay the same byte for byte, which holds only if the server spells it each
      // time.
      record Patch(JsonNode metadata) {}
      var patch = new Patch(FleetObjects.json(object).path("metadata"));
      return isNew
          ? TypedClient.serverSideApply(target.dryRun(dryRun))
          : TypedClient.mergePatch(target.dryRun(dryRun), patch);
    }
    var strict = target.dryRun(dryRun).fieldValidation(FieldValidateable.Validation.STRICT);
    return isNew ? strict.create() : strict.update();
  }

  /** A write of its own, since a server gives each field that changes to whoever changed it. */
  private static GenericKubernetesResource handBack(
      JsonNode managed,
      GenericKubernetesResource saved,
      Resource<GenericKubernetesResource> target) {
    record Metadata(JsonNode managedFields) {}
    record Patch(Metadata metadata) {}
    var before = Json.tree(saved.getMetadata()).path(ManagedFields.FIELD);
    var after = ManagedFields.handedBack(managed, before);
    return ManagedFields.portable(after).equals(ManagedFields.portable(before))
        ? saved
        : TypedClient.mergePatch(target, new Patch(new Metadata(after)));
  }

  private NonNamespaceOperation<GenericKubernetesResource, ?, Resource<GenericKubernetesResource>>
      operations(ApiResource resource, ObjectRef object) {
    return hub.client()
        .resources(resource, GenericKubernetesResource.class)
        .inNamespace(object.namespace());
  }

  /** The items of a built-in kind's list do not say what they are. */
  private static FleetObject decode(JsonNode item, ApiResource resource, GroupKind kind) {
    var json =
        ((ObjectNode) item).put("apiVersion", resource.apiVersion()).put("kind", kind.kind());
    return FleetObjects.of(json);
  }

  /** A group's preferred version need not have each of its kinds. */
  private Optional<ApiResource> resourceOf(GroupKind kind) {
    return apiVersionsOf(kind.group()).stream()
        .flatMap(version -> resourceAt(version, kind).stream())
        .findFirst();
  }

  private Optional<ApiResource> resourceAt(String apiVersion, GroupKind kind) {
    var version = apiVersion.substring(apiVersion.indexOf('/') + 1);
    return kindsAt(apiVersion).stream()
        .filter(each -> each.getKind().equals(kind.kind()))
        .findFirst()
        .map(each -> new ApiResource(kind.group(), version, each.getName(), each.getNamespaced()));
  }

  private List<APIResource> kindsAt(String apiVersion) {
    return served.computeIfAbsent(
        apiVersion,
        _ ->
            hub.client().apiResources(apiVersion).stream()
                .flatMap(list -> list.getResources().stream())
                .filter(each -> !each.getName().contains("/"))
                .toList());
  }

  /** The preferred one first. */
  private List<String> apiVersionsOf(String group) {
    return group.isEmpty()
        ? List.of("v1")
        : versions.computeIfAbsent(
            group,
            _ ->
                ApiFailures.unlessRefused(() -> hub.client().apiGroup(group), 404)
                    .flatMap(found -> found)
                    .stream()
                    .flatMap(
                        found ->
                            Stream.concat(
                                Stream.ofNullable(found.getPreferredVersion()),
                                found.getVersions().stream()))
                    .map(GroupVersionForDiscovery::getGroupVersion)
                    .distinct()
                    .toList());
  }

  private static <T> T calling(Supplier<T> call) {
    try {
      return call.get();
    } catch (KubernetesClientException e) {
      throw new Failed(ApiFailures.message(e), e.getCode() == 403);
    }
  }
}
