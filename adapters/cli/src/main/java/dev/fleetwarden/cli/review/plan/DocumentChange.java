package dev.fleetwarden.cli.review.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.Trees;
import dev.fleetwarden.api.delivery.Intents;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.cli.review.input.HubDocuments;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.review.HubEdit;
import dev.fleetwarden.kubeclient.resource.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What applying one document would make of the hub's object: its labels, annotations and spec.
 *
 * @param stored empty if the hub has none of that name
 */
record DocumentChange(Optional<HasMetadata> stored, HasMetadata written, HasMetadata result) {
  static DocumentChange of(HubEdit edit, HubDocuments documents) {
    return new DocumentChange(
        edit.before().map(documents::toResource),
        documents.toResource(edit.file()),
        documents.toResource(edit.after()));
  }

  PolicyId id() {
    return Intents.idOf(result);
  }

  boolean differs() {
    return !stored.map(DocumentChange::stated).equals(Optional.of(stated(result)));
  }

  boolean isHeldBack() {
    return HubDocuments.toDomain(result).holdsBack(HubDocuments.toDomain(written));
  }

  /**
   * A member's labels that the file lacks and that stay, so that policies still select it by them.
   */
  Stream<String> labelsOfOthers() {
    return result.getMetadata().getLabels().keySet().stream()
        .filter(
            key ->
                result instanceof MemberCluster
                    && !key.startsWith(Api.GROUP + "/")
                    && !written.getMetadata().getLabels().containsKey(key))
        .sorted()
        .map(key -> "the label " + key + " that others set on " + id());
  }

  String verb() {
    return stored.isPresent() ? "update" : "create";
  }

  Optional<ObjectNode> before() {
    return stored.map(object -> masked(stated(object), stated(result), "before"));
  }

  ObjectNode after() {
    return masked(
        stated(result), stored.map(DocumentChange::stated).orElseGet(Json::object), "after");
  }

  List<String> lines() {
    return ObjectDiff.lines(verb() + " " + id(), before(), Optional.of(after()));
  }

  private static ObjectNode stated(HasMetadata object) {
    var annotations = new HashMap<>(object.getMetadata().getAnnotations());
    annotations.remove(Api.LAST_APPLIED);
    var tree = ObjectDiff.metadata(Metadata.of(Api.labelsOf(object), annotations));
    // As a tree, 0.50 is 0.5 and a null is no field.
    return tree.set("spec", Trees.json(Trees.mapping(Json.tree(object).path("spec"))));
  }

  /** A spec may hold whole objects, such as a policy's parameters. */
  private static ObjectNode masked(ObjectNode shown, JsonNode other, String side) {
    var theirs = secrets(other).toList();
    for (var secret : secrets(shown).toList()) {
      var namesake =
          theirs.stream()
              .filter(
                  each ->
                      Stream.of("/metadata/namespace", "/metadata/name")
                          .allMatch(part -> each.at(part).equals(secret.at(part))))
              .findFirst();
      SecretMask.hide(secret, namesake.orElseGet(Json::object), side);
    }
    return shown;
  }

  private static Stream<ObjectNode> secrets(JsonNode tree) {
    return tree instanceof ObjectNode object && object.path("kind").asText().equals("Secret")
        ? Stream.of(object)
        : tree.valueStream().flatMap(DocumentChange::secrets);
  }
}
