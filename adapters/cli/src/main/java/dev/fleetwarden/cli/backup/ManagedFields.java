package dev.fleetwarden.cli.backup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.domain.delivery.object.FleetwardenMarks;
import dev.fleetwarden.kubeclient.resource.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * Who has set which of an object's fields. A server-side apply removes only what it alone has set,
 * so a restore must hand the fields that it writes back to their managers.
 */
final class ManagedFields {
  static final String FIELD = "managedFields";

  private static final String APPLY = "Apply";
  private static final String UPDATE = "Update";
  private static final String FIELDS = "fieldsV1";
  private static final int LONGEST_MANAGER = 128;

  private ManagedFields() {}

  /** The entries without what ties them to one hub; none if nobody has applied the object. */
  static ArrayNode portable(JsonNode managedFields) {
    var entries =
        managedFields
            .valueStream()
            .filter(entry -> !entry.has("subresource") && entry.path(FIELDS).isObject())
            .map(ManagedFields::portableEntry)
            .filter(entry -> !entry.path(FIELDS).isEmpty())
            .sorted(Comparator.comparing(ManagedFields::identity))
            .toList();
    var portable = Json.MAPPER.createArrayNode();
    return entries.stream().anyMatch(entry -> operation(entry).equals(APPLY))
        ? portable.addAll(entries)
        : portable;
  }

  /** A server that cannot read one entry drops them all, and says nothing. */
  static boolean areSound(JsonNode entries, String apiVersion) {
    return entries.isArray()
        && entries
            .valueStream()
            .allMatch(
                entry ->
                    manager(entry).matches("\\P{C}{1," + LONGEST_MANAGER + "}")
                        && Set.of(APPLY, UPDATE).contains(operation(entry))
                        && group(entry.path("apiVersion").asText()).equals(group(apiVersion))
                        && entry.path("fieldsType").asText().equals("FieldsV1")
                        && isFieldSet(entry.path(FIELDS)));
  }

  /**
   * The stored entries, with the fields that the restore itself has set given to the backup's
   * managers. The other fields keep theirs, since one that has let go of them would never do so
   * again.
   */
  static ArrayNode handedBack(JsonNode backedUp, JsonNode stored) {
    var all = Json.MAPPER.createArrayNode();
    var restored = Json.MAPPER.createObjectNode();
    for (var entry : stored.<JsonNode>deepCopy()) {
      if (isOurs(entry)) {
        unite(restored, entry.path(FIELDS));
      } else {
        all.add(entry);
      }
    }
    for (var entry : backedUp) {
      var fields = intersection(entry.path(FIELDS), restored);
      if (!fields.isEmpty()) {
        all.valueStream()
            .filter(other -> identity(other).equals(identity(entry)))
            .findFirst()
            .ifPresentOrElse(
                other -> unite(other.withObjectProperty(FIELDS), fields),
                () -> all.add(entry.<ObjectNode>deepCopy().<JsonNode>set(FIELDS, fields)));
      }
    }
    return all;
  }

  private static ObjectNode portableEntry(JsonNode stored) {
    var entry = stored.<ObjectNode>deepCopy();
    entry.remove("time");
    var fields = entry.withObjectProperty(FIELDS);
    fields.remove("f:status");
    if (fields.path("f:metadata") instanceof ObjectNode metadata
        && metadata.remove(List.of("f:finalizers", "f:ownerReferences")).isEmpty()) {
      fields.remove("f:metadata");
    }
    return entry;
  }

  /** An empty set stands for the field itself. Beside children, a dot does. */
  private static void unite(ObjectNode set, JsonNode other) {
    other.forEachEntry(
        (key, theirs) -> {
          if (set.get(key) instanceof ObjectNode ours) {
            if (ours.isEmpty() != theirs.isEmpty()) {
              ours.putObject(".");
            }
            unite(ours, theirs);
          } else {
            set.set(key, theirs);
          }
        });
  }

  private static ObjectNode intersection(JsonNode set, JsonNode other) {
    var both = Json.MAPPER.createObjectNode();
    set.forEachEntry(
        (key, ours) -> {
          var below = intersection(ours, other.path(key));
          if (other.has(key) && ours.isEmpty() == below.isEmpty()) {
            both.set(key, below);
          }
        });
    return both;
  }

  private static boolean isFieldSet(JsonNode set) {
    return set.isObject()
        && set.propertyStream()
            .allMatch(
                field ->
                    field.getKey().matches("(?s)\\.|[fikv]:.+") && isFieldSet(field.getValue()));
  }

  private static boolean isOurs(JsonNode entry) {
    return manager(entry).equals(FleetwardenMarks.MANAGER)
        && operation(entry).equals(UPDATE)
        && !entry.has("subresource");
  }

  private static String identity(JsonNode entry) {
    return String.join(" ", manager(entry), operation(entry), entry.path("subresource").asText());
  }

  private static String manager(JsonNode entry) {
    return entry.path("manager").asText("");
  }

  private static String operation(JsonNode entry) {
    return entry.path("operation").asText();
  }

  private static String group(String apiVersion) {
    return apiVersion.replaceFirst("[^/]+$", "v");
  }
}
