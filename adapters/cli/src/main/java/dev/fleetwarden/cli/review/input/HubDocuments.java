package dev.fleetwarden.cli.review.input;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.api.Trees;
import dev.fleetwarden.api.delivery.Intents;
import dev.fleetwarden.api.delivery.PolicyResource;
import dev.fleetwarden.api.files.InvalidFilesException;
import dev.fleetwarden.api.files.Loaded;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.application.review.DocumentStore;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.review.HubObject;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.TypedClient;
import dev.fleetwarden.platform.FileKinds;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Files' documents on their way to the hub, which gets each as it is written. */
public final class HubDocuments implements DocumentStore {
  private final HubFleets hub;
  private final Map<PolicyId, Loaded<?, ?>> documents = new LinkedHashMap<>();

  public HubDocuments(HubFleets hub, List<Loaded<?, ?>> documents) {
    this.hub = hub;
    documents.forEach(each -> this.documents.put(Intents.idOf(each.resource()), each));
  }

  public List<HubObject> files() {
    return documents.values().stream().map(each -> toDomain(each.resource(), json(each))).toList();
  }

  public static HubObject toDomain(HasMetadata resource) {
    return toDomain(resource, Json.tree(resource));
  }

  public HasMetadata toResource(HubObject object) {
    return HubFleets.read(Trees.json(object.fields()), typeOf(object));
  }

  @Override
  public Optional<HubObject> find(HubObject file) {
    try {
      var stored = resources(file).withName(file.id().name()).get();
      return Optional.ofNullable(stored).map(found -> answer(file, found));
    } catch (KubernetesClientException e) {
      throw hub.failure("read " + file.id(), e);
    }
  }

  @Override
  public HubObject apply(HubObject file, boolean dryRun) {
    return write(file, () -> TypedClient.serverSideApply(target(file).dryRun(dryRun)));
  }

  @Override
  public void replaceSpec(HubObject file, Tree.Mapping spec, boolean dryRun) {
    record Operation(String op, String path, JsonNode value) {}
    var add = new Operation("add", "/spec", Trees.json(spec));
    write(file, () -> TypedClient.jsonPatch(target(file).dryRun(dryRun), add));
  }

  private HubObject write(HubObject file, Supplier<GenericKubernetesResource> request) {
    try {
      return answer(file, request.get());
    } catch (KubernetesClientException e) {
      if (ApiFailures.classify(e) instanceof Failure.Terminal refusal) {
        throw new InvalidFilesException(
            List.of(
                loaded(file).document().problem("", "the hub refuses it: " + refusal.message())));
      }
      throw hub.failure("apply " + file.id(), e);
    }
  }

  private Resource<GenericKubernetesResource> target(HubObject file) {
    // The document has its nulls, which the domain's object has lost.
    var json = json(loaded(file));
    overlay(json, file, "spec");
    overlay(json, file, "metadata", "annotations");
    return resources(file).resource(Json.convert(json, GenericKubernetesResource.class));
  }

  /** Gives the document the fields in which a stand-in differs from it. */
  private static void overlay(ObjectNode json, HubObject file, String... path) {
    var pointer = "/" + String.join("/", path);
    var written = Trees.mapping(json.at(pointer)).fields();
    file.fields()
        .mappingAt(path)
        .fields()
        .forEach(
            (name, value) -> {
              if (!value.equals(written.get(name))) {
                json.withObject(pointer).set(name, Trees.json(value));
              }
            });
  }

  private NonNamespaceOperation<GenericKubernetesResource, ?, Resource<GenericKubernetesResource>>
      resources(HubObject object) {
    return hub.connection()
        .client()
        .resources(ApiResource.of(typeOf(object)), GenericKubernetesResource.class)
        .inNamespace(object.id().fleet().value());
  }

  /** A control plane's member is in no file. */
  private Class<? extends HasMetadata> typeOf(HubObject object) {
    return object.category() == HubObject.Category.MEMBER
        ? MemberCluster.class
        : loaded(object).resource().getClass();
  }

  private HubObject answer(HubObject file, GenericKubernetesResource answer) {
    var tree = Json.tree(answer);
    return toDomain(HubFleets.read(tree, typeOf(file)), tree);
  }

  private Loaded<?, ?> loaded(HubObject object) {
    return requireNonNull(documents.get(object.id()));
  }

  private static ObjectNode json(Loaded<?, ?> loaded) {
    var json = loaded.document().json();
    json.withObjectProperty("metadata")
        .put("namespace", loaded.resource().getMetadata().getNamespace());
    return json;
  }

  private static HubObject toDomain(HasMetadata resource, JsonNode tree) {
    var category =
        switch (resource) {
          case PolicyResource<?, ?> _ -> HubObject.Category.POLICY;
          case MemberCluster _ -> HubObject.Category.MEMBER;
          default ->
              FileKinds.isControlPlane(resource)
                  ? HubObject.Category.CONTROL_PLANE
                  : HubObject.Category.OTHER;
        };
    return new HubObject(Intents.idOf(resource), category, Trees.mapping(tree));
  }
}
