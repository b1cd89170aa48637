package dev.fleetwarden.kubeclient.transport;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import io.fabric8.kubernetes.api.model.APIGroup;
import io.fabric8.kubernetes.api.model.APIResource;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.dsl.EditReplacePatchable;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.ServerSideApplicable;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.impl.KubernetesClientImpl;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * fabric8's typed API on a {@link KubeConnection}. Kinds are named by their classes, since the
 * shortcuts for each API group would need the models of all. Large listings and watches are {@code
 * Lister}'s and {@code ListWatch}'s.
 */
public final class TypedClient {
  private final Function<ApiRequest, JsonNode> server;
  private @Nullable KubernetesClientImpl client;

  TypedClient(Function<ApiRequest, JsonNode> server) {
    this.server = server;
  }

  /** Made on first use: loading it takes 80 ms, which the operator's start can do without. */
  private synchronized KubernetesClientImpl client() {
    if (client != null) {
      return client;
    }
    var config = Config.empty();
    // Never dialled: the transport takes the path alone.
    config.setMasterUrl("https://server.invalid/");
    client =
        new KubernetesClientImpl(
            new Fabric8Transport(server), config, () -> Runnable::run, Json.serialization()) {
          @Override
          protected void registerDefaultAdapters() {}

          @Override
          protected void registerDefaultHandlers() {}
        };
    return client;
  }

  public <T extends HasMetadata>
      MixedOperation<T, KubernetesResourceList<T>, Resource<T>> resources(Class<T> type) {
    return resources(ApiResource.of(type), type);
  }

  /** For a kind that has no class here, {@code type} is {@code GenericKubernetesResource}. */
  public <T extends HasMetadata>
      MixedOperation<T, KubernetesResourceList<T>, Resource<T>> resources(
          ApiResource resource, Class<T> type) {
    var kind =
        new ResourceDefinitionContext.Builder()
            .withGroup(resource.group())
            .withVersion(resource.version())
            .withPlural(resource.plural())
            .withNamespaced(resource.namespaced())
            .build();
    return new ResourceOperations<>(ResourceOperations.defaultContext(client()), kind, type);
  }

  @SuppressWarnings("unchecked") // An object's class is a class of its own type.
  public <T extends HasMetadata> Resource<T> resource(T object) {
    return resources((Class<T>) object.getClass()).resource(object);
  }

  /** Reads one object, uncached. A 404 from anything but the API server is no absence. */
  public <T extends HasMetadata> Optional<T> get(
      Class<T> type, @Nullable String namespace, String name) {
    return Optional.ofNullable(
        resources(type).inNamespace(requireNonNullElse(namespace, "")).withName(name).get());
  }

  /** Creates an object that has no resourceVersion, and updates one that has, under it. */
  public <T extends HasMetadata> T save(T object) {
    return object.getMetadata().getResourceVersion() == null
        ? resource(object).create()
        : resource(object).update();
  }

  /** A forced server-side apply, as the field manager {@code fleetwarden}. */
  public <T extends HasMetadata> T apply(T object) {
    return serverSideApply(resource(object));
  }

  public static <T> T serverSideApply(ServerSideApplicable<T> target) {
    return target.fieldManager(ApiRequest.FIELD_MANAGER).forceConflicts().serverSideApply();
  }

  /** The same for a large cluster-scoped object, whose answer is not worth reading. */
  public void apply(ApiResource resource, String name, Object object) {
    var _ = server.apply(ApiRequest.apply(resource.object(null, name), object).metadataOnly());
  }

  /** The metadata of a cluster-scoped object, which fabric8 cannot ask for without the rest. */
  public Optional<ObjectMeta> metadata(ApiResource resource, String name) {
    return ApiFailures.unlessAbsent(
            () -> server.apply(ApiRequest.get(resource.object(null, name)).metadataOnly()))
        .map(object -> Json.convert(object.path("metadata"), ObjectMeta.class));
  }

  /** The schemas of a CRD are trees, whose model is large and slow to load. */
  public JsonNode definition(String name) {
    return server.apply(ApiRequest.get(ApiResource.CRDS.object(null, name)));
  }

  /** A null in {@code patch} removes that field. */
  public static <T> T mergePatch(EditReplacePatchable<T> target, Record patch) {
    return patch(target, PatchType.JSON_MERGE, patch);
  }

  public static <T> T jsonPatch(EditReplacePatchable<T> target, Record... operations) {
    return patch(target, PatchType.JSON, operations);
  }

  /** The call that takes back a merge of {@code fields} into {@code before}. */
  public static <T> Supplier<T> undoOf(Resource<T> target, T fields, T before) {
    var back = Json.reverse(fields, before);
    return () -> patch(target, PatchType.JSON_MERGE, back);
  }

  private static <T> T patch(EditReplacePatchable<T> target, PatchType type, Object body) {
    return target.patch(PatchContext.of(type), Json.MAPPER.valueToTree(body).toString());
  }

  /**
   * Deletes the object only if it is still the one with this UID, which fabric8 cannot ask for.
   * Returns whether it was there.
   */
  public boolean delete(HasMetadata object) {
    var path = ApiResource.of(object.getClass()).pathOf(object);
    var request = ApiRequest.delete(path, object.getMetadata().getUid());
    return ApiFailures.unlessAbsent(() -> server.apply(request)).isPresent();
  }

  /** Deletes the object only if it has not changed at all. Returns whether it was there. */
  public boolean deleteUnchanged(HasMetadata object) {
    var path = ApiResource.of(object.getClass()).pathOf(object);
    var options = Json.object();
    options
        .putObject("preconditions")
        .put("uid", object.getMetadata().getUid())
        .put("resourceVersion", object.getMetadata().getResourceVersion());
    return ApiFailures.unlessAbsent(
            () -> server.apply(ApiRequest.of("DELETE", path, "application/json", options)))
        .isPresent();
  }

  /** Posts to a subresource that answers with its own kind, such as an account's {@code token}. */
  public <T> T create(
      Class<? extends HasMetadata> owner,
      ObjectName name,
      String subresource,
      Object body,
      Class<T> answer) {
    var path = ApiResource.of(owner).object(name.namespace(), name.name(), subresource);
    return Json.convert(server.apply(ApiRequest.post(path, body)), answer);
  }

  /** Empty if the server does not serve that version. */
  public Optional<APIResourceList> apiResources(String apiVersion) {
    var path = (apiVersion.contains("/") ? "apis/" : "api/") + apiVersion;
    // For a group that it does not serve, a server's 404 is plain text and no Status.
    return ApiFailures.unlessRefused(
            () -> server.apply(ApiRequest.get(List.of(path.split("/", -1)))), 404)
        .map(answer -> Json.convert(answer, APIResourceList.class));
  }

  /** The resources that are served at that version of a group. */
  public List<String> plurals(String apiVersion) {
    return apiResources(apiVersion).stream()
        .flatMap(served -> served.getResources().stream())
        .map(APIResource::getName)
        .toList();
  }

  public Optional<APIGroup> apiGroup(String name) {
    return Optional.ofNullable(client().getApiGroup(name));
  }
}
