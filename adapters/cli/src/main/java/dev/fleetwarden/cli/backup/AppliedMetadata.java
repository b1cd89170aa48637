package dev.fleetwarden.cli.backup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.kubeclient.resource.Json;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Who has applied which of an object's labels and annotations, as its {@code managedFields} say. A
 * server-side apply removes only what it alone has set, so a restore must hand these back.
 */
final class AppliedMetadata {
  static final String FIELD = "managedFields";

  private static final List<String> MAPS =
      List.of("/fieldsV1/f:metadata/f:labels", "/fieldsV1/f:metadata/f:annotations");

  private AppliedMetadata() {}

  /** The entries that speak of that, and nothing else of them. */
  static ArrayNode among(JsonNode managedFields) {
    var applied = Json.MAPPER.createArrayNode();
    for (var entry : managedFields) {
      if (isApply(entry)) {
        forEachKey(entry, (map, key) -> entryLike(entry, applied).withObject(map).putObject(key));
      }
    }
    return applied;
  }

  /** A stored object's entries, with those keys taken from whoever has just written them. */
  static ArrayNode handedBack(JsonNode applied, JsonNode managedFields) {
    var all = Json.MAPPER.createArrayNode();
    managedFields.forEach(entry -> all.add(entry.<JsonNode>deepCopy()));
    for (var entry : applied) {
      forEachKey(
          entry,
          (map, key) -> {
            for (var other : all) {
              if (!isApply(other) && other.at(map) instanceof ObjectNode keys) {
                keys.remove(key);
              }
            }
            entryLike(entry, all).withObject(map).putObject(key);
          });
    }
    return all;
  }

  private static void forEachKey(JsonNode entry, BiConsumer<String, String> action) {
    MAPS.forEach(map -> entry.at(map).forEachEntry((key, _) -> action.accept(map, key)));
  }

  private static ObjectNode entryLike(JsonNode entry, ArrayNode all) {
    for (var other : all) {
      if (isApply(other) && other.path("manager").equals(entry.path("manager"))) {
        return (ObjectNode) other;
      }
    }
    return all.addObject()
        .put("manager", entry.path("manager").asText())
        .put("operation", "Apply")
        .put("apiVersion", entry.path("apiVersion").asText())
        .put("fieldsType", "FieldsV1");
  }

  private static boolean isApply(JsonNode entry) {
    return entry.path("operation").asText().equals("Apply") && !entry.has("subresource");
  }
}
