package dev.fleetwarden.cli.backup;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.backup.Backup;
import dev.fleetwarden.domain.backup.BackupRules;
import dev.fleetwarden.domain.backup.FleetObject;
import dev.fleetwarden.domain.backup.ObjectRef;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.domain.validation.Names;
import dev.fleetwarden.domain.validation.Violations;
import dev.fleetwarden.kubeclient.resource.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A backup as a JSON {@code List}, which kubectl can apply too. The list that kubectl prints is
 * read as well: it has no {@code backup} field.
 */
final class BackupFile {
  static final int MAX_MIB = 256;

  private static final int FORMAT = 1;
  private static final String NOTICE =
      "This file holds credentials for every member of the fleet. Keep it as you keep Secrets.";

  /** A hub would delete an object whose owner's UID it does not know, so owners travel by name. */
  private static final String OWNERS = "fleetwarden.dev/owner-references";

  private static final ObjectMapper READER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxDocumentLength((long) MAX_MIB << 20)
                          .maxNestingDepth(100)
                          .build())
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private record Header(
      String notice,
      int format,
      String fleet,
      String takenAt,
      List<String> lacks,
      List<String> warnings) {}

  private final String name;

  private BackupFile(String name) {
    this.name = name;
  }

  static JsonNode of(Backup backup) {
    var file = Json.object();
    var takenAt = backup.takenAt().orElseThrow().toString();
    file.set(
        "backup",
        READER.valueToTree(
            new Header(
                NOTICE,
                FORMAT,
                backup.fleet().value(),
                takenAt,
                backup.gaps(),
                backup.warnings())));
    // Kept apart, since kubectl refuses an object that has them.
    var managers = file.withObjectProperty("backup").putObject(ManagedFields.FIELD);
    var items = file.put("apiVersion", "v1").put("kind", "List").putArray("items");
    for (var object : backup.objects()) {
      var item = FleetObjects.json(object);
      var owners = item.withObjectProperty("metadata").remove("ownerReferences");
      if (owners != null) {
        item.withObject("/metadata/annotations").put(OWNERS, owners.toString());
      }
      var managed = item.withObjectProperty("metadata").remove(ManagedFields.FIELD);
      if (managed != null) {
        managers.set(keyOf(item), managed);
      }
      items.add(item);
    }
    return file;
  }

  /** {@code argument} is a path, or {@code -} for stdin. Throws {@link UserError}. */
  static Backup read(String argument, InputStream stdin, BackupRules rules) {
    var file = new BackupFile(argument.equals("-") ? "stdin" : argument);
    try {
      if (argument.equals("-")) {
        return file.read(READER.readTree(stdin), rules);
      }
      var path = Path.of(argument);
      if (Files.isDirectory(path)) {
        throw file.refusal("is a folder, and a backup is one file");
      }
      if (Files.size(path) > (long) MAX_MIB << 20) {
        throw file.refusal("is larger than " + MAX_MIB + " MiB");
      }
      try (var in = Files.newInputStream(path)) {
        return file.read(READER.readTree(in), rules);
      }
    } catch (NoSuchFileException _) {
      throw file.refusal("no such file");
    } catch (AccessDeniedException _) {
      throw file.refusal("permission denied");
    } catch (JsonEOFException _) {
      throw file.refusal("is cut short");
    } catch (StreamConstraintsException _) {
      throw file.refusal("is larger than " + MAX_MIB + " MiB, or nests more than 100 deep");
    } catch (JsonProcessingException e) {
      // The parser's own message may quote a credential.
      var line = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw file.refusal(
          "is not valid JSON"
              + line
              + "; a backup is one JSON list in UTF-8, as \"fleetwarden backup\" prints it");
    } catch (IOException | InvalidPathException e) {
      throw file.refusal("cannot be read: " + e.getMessage());
    } catch (InvalidSpecException e) {
      throw file.refusal(e.getMessage());
    }
  }

  private Backup read(JsonNode root, BackupRules rules) {
    if (root.isMissingNode()) {
      throw refusal("is empty");
    }
    if (!root.path("kind").asText().equals("List") || !root.path("items").isArray()) {
      throw refusal("is no backup: expected the kind List, with items");
    }
    var header = root.path("backup");
    if (!header.isMissingNode() && header.path("format").asInt() != FORMAT) {
      throw refusal(
          "has the format "
              + header.path("format")
              + ", and this release reads "
              + FORMAT
              + "; restore it with the release that wrote it");
    }
    var objects = new LinkedHashMap<ObjectRef, FleetObject>();
    for (var item : root.path("items")) {
      var object = object(item, header.path(ManagedFields.FIELD), "items[" + objects.size() + "]");
      if (objects.put(object.ref(), object) != null) {
        throw refusal("holds " + object + " twice");
      }
    }
    var all = List.copyOf(objects.values());
    var violations = new Violations();
    var takenAt =
        violations.optional("backup.takenAt", header.path("takenAt").textValue(), Api::time);
    violations.throwIfAny();
    return rules.backupOf(
        rules.fleetOf(all),
        takenAt,
        all,
        texts(header.path("lacks")),
        texts(header.path("warnings")));
  }

  private FleetObject object(JsonNode item, JsonNode managers, String place) {
    for (var field : List.of("apiVersion", "kind", "metadata/name")) {
      var value = item.at("/" + field).textValue();
      if (value == null || value.isEmpty()) {
        throw refusal(place + " has no " + field.replace('/', '.'));
      }
    }
    var namespace = item.at("/metadata/namespace").asText("");
    if (!Names.isPathSegment(item.at("/metadata/name").asText())
        || !(namespace.isEmpty() || Names.isDnsLabel(namespace))) {
      throw refusal(place + " has a name or a namespace that Kubernetes does not allow");
    }
    if (item.at("/metadata/annotations") instanceof ObjectNode annotations
        && annotations.has(OWNERS)) {
      item.withObjectProperty("metadata")
          .set("ownerReferences", owners(annotations.remove(OWNERS).asText(), place));
    }
    var managed = managers.get(keyOf(item));
    if (managed != null) {
      if (!ManagedFields.areSound(managed, item.path("apiVersion").asText())) {
        throw refusal("backup.managedFields is damaged for " + place + "; remove that entry");
      }
      item.withObjectProperty("metadata").set(ManagedFields.FIELD, managed);
    }
    if (item.path("kind").asText().equals("Secret")) {
      item.path("data").forEachEntry((key, value) -> requireBase64(value, place + ".data." + key));
    }
    return FleetObjects.of((ObjectNode) item);
  }

  private static String keyOf(JsonNode item) {
    return Stream.of("/apiVersion", "/kind", "/metadata/namespace", "/metadata/name")
        .map(field -> item.at(field).asText(""))
        .collect(Collectors.joining("/"));
  }

  private JsonNode owners(String text, String place) {
    try {
      return READER.readValue(text, ArrayNode.class);
    } catch (JsonProcessingException _) {
      throw refusal(place + " has an annotation " + OWNERS + " that is no JSON list");
    }
  }

  private void requireBase64(JsonNode value, String place) {
    try {
      var _ = Base64.getDecoder().decode(value.asText(""));
    } catch (IllegalArgumentException _) {
      throw refusal(place + " is not base64");
    }
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  private UserError refusal(String why) {
    return UserError.badInput(name + ": " + why);
  }
}
