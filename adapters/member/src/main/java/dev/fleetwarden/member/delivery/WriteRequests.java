package dev.fleetwarden.member.delivery;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.domain.delivery.object.Content;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.Manifest;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.object.Write;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import java.util.Map;
import java.util.Optional;

/** The request for each kind of write, and what its answer says is stored. */
final class WriteRequests {
  private WriteRequests() {}

  static ApiRequest of(Write write, ApiResource resource) {
    var key = write.key();
    return switch (write) {
      // A POST costs the server half of what a server-side apply does, and never overwrites.
      case Write.Create create ->
          strict(
              ApiRequest.post(
                  resource.collection(key.namespace()), CreateBodies.of(create, resource)),
              create.content());
      case Write.Update update ->
          strict(
              ApiRequest.jsonPatch(resource.object(key.namespace(), key.name()), patch(update)),
              update.content());
      case Write.Delete delete -> {
        var options = Json.object();
        var version = delete.basis().version();
        options
            .putObject("preconditions")
            .put("uid", version.uid())
            .put("resourceVersion", version.resourceVersion());
        yield ApiRequest.of(
            "DELETE", resource.object(key.namespace(), key.name()), "application/json", options);
      }
    };
  }

  static ApiRequest dryRun(ApiRequest request) {
    // A deletion that has options reads them from its body alone.
    if (request.method().equals("DELETE") && request.body() instanceof ObjectNode options) {
      options.putArray("dryRun").add("All");
    }
    return request.with("dryRun", "All");
  }

  static Optional<LiveObject> stored(Write write, JsonNode answer) {
    // A namespace has finalizers in its spec too.
    boolean gone =
        write instanceof Write.Delete
            && answer.at("/metadata/finalizers").isEmpty()
            && !(write.key().kind().equals(ResourceKind.NAMESPACE)
                && !answer.at("/spec/finalizers").isEmpty());
    return !gone && answer instanceof ObjectNode object
        ? Optional.of(ObjectCodec.decode(write.key().kind(), object))
        : Optional.empty();
  }

  /** A field that the member's version does not know must fail, and not be dropped. */
  private static ApiRequest strict(ApiRequest request, Content content) {
    return content instanceof Manifest ? request.with("fieldValidation", "Strict") : request;
  }

  /**
   * Replaces whole fields, so that what others added to them goes, and leaves finalizers and owners
   * be.
   */
  private static ArrayNode patch(Write.Update update) {
    var basis = update.basis();
    var patch = JsonNodeFactory.instance.arrayNode();
    operation(patch, "replace", "/metadata/resourceVersion")
        .put("value", basis.version().resourceVersion());
    operation(patch, "add", "/metadata/labels")
        .putPOJO("value", update.metadata().labels().entries());
    annotate(patch, basis.metadata().annotations(), update.metadata());
    if (!update.content().equals(basis.content())) {
      var wanted = ObjectCodec.fields(update.content());
      wanted.forEachEntry(
          (name, value) -> operation(patch, "add", pointer(name)).set("value", value));
      for (var old : ObjectCodec.fields(basis.content()).properties()) {
        if (!wanted.has(old.getKey()) && !old.getKey().equals("status")) {
          remove(patch, pointer(old.getKey()));
        }
      }
    }
    return patch;
  }

  /** One by one, if there are values that we do not have and so cannot send back. */
  private static void annotate(ArrayNode patch, Map<String, String> old, Metadata wanted) {
    var path = "/metadata/annotations";
    var known = wanted.keptAnnotations();
    if (known.size() == wanted.annotations().size() || old.isEmpty()) {
      operation(patch, "add", path).putPOJO("value", known);
      return;
    }
    old.keySet().stream()
        .filter(key -> wanted.annotation(key).isEmpty())
        .forEach(key -> remove(patch, path + pointer(key)));
    known.forEach((key, value) -> operation(patch, "add", path + pointer(key)).put("value", value));
  }

  /** A bare "remove" would fail ahead of the version check if the field has gone already. */
  private static void remove(ArrayNode patch, String path) {
    operation(patch, "add", path).putNull("value");
    operation(patch, "remove", path);
  }

  private static ObjectNode operation(ArrayNode patch, String op, String path) {
    return patch.addObject().put("op", op).put("path", path);
  }

  private static String pointer(String field) {
    return "/" + field.replace("~", "~0").replace("/", "~1");
  }
}
