package dev.fleetwarden.testkit.controlplane;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.fleetwarden.testkit.SharedData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * OCM's published OpenAPI description, corrected where the wire differs from it, and closed, so
 * that a misspelt field fails.
 */
public final class OcmDescription {
  private static final String PREFIX = "/api/clusters_mgmt/v1";
  private static final String JSON_SCHEMA = "/content/application~1json/schema";
  private static final Map<String, List<String>> WRAPPED_LISTS =
      Map.of(
          "Cluster", List.of("ingresses", "groups", "identity_providers", "node_pools"),
          "ControlPlane", List.of("log_forwarders"),
          "ExternalAuthConfig", List.of("external_auths"),
          "HTPasswdIdentityProvider", List.of("users"),
          "Group", List.of("users"));
  private static final Map<String, String> UNDECLARED_PARAMETERS =
      Map.of(
          "POST /clusters", "dryRun",
          "POST /clusters/{cluster_id}/control_plane/upgrade_policies", "dryRun",
          "GET /versions", "product");
  private static @Nullable OcmDescription loaded;

  private final Map<String, JsonNode> operations = new TreeMap<>();
  private final JsonNode definitions;
  private final Schema schema;

  private OcmDescription(JsonNode description) {
    definitions = description.at("/components/schemas");
    correct((ObjectNode) definitions);
    var root = JsonNodeFactory.instance.objectNode();
    var bodies = root.putObject("properties");
    description
        .path("paths")
        .forEachEntry(
            (path, methods) ->
                methods.forEachEntry(
                    (method, operation) ->
                        operations.put(
                            method.toUpperCase(Locale.ROOT) + " " + path.replace(PREFIX, ""),
                            operation)));
    operations.forEach(
        (name, operation) -> {
          addBody(bodies, name + " request", operation.at("/requestBody" + JSON_SCHEMA));
          operation
              .path("responses")
              .forEachEntry(
                  (code, reply) -> addBody(bodies, name + " " + code, reply.at(JSON_SCHEMA)));
        });
    root.set("definitions", definitions);
    close(root);
    var config =
        SchemaRegistryConfig.builder().preloadSchema(false).formatAssertionsEnabled(true).build();
    schema =
        SchemaRegistry.withDefaultDialect(
                SpecificationVersion.DRAFT_7, registry -> registry.schemaRegistryConfig(config))
            .getSchema(
                root.toString().replace("#/components/schemas/", "#/definitions/"),
                InputFormat.JSON);
  }

  /** Skips the test where the description is missing. */
  public static synchronized OcmDescription load() {
    try {
      if (loaded == null) {
        var text = SharedData.read("rosa/openapi/clusters_mgmt-v1.json");
        loaded = new OcmDescription(new ObjectMapper().readTree(text));
      }
      return loaded;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * What is wrong with an exchange.
   *
   * @param call such as {@code GET /clusters}; those that are not of this API pass
   */
  public List<String> check(
      String call, Set<String> parameters, JsonNode request, int status, JsonNode reply) {
    if (!call.matches("\\w+ /(clusters|versions).*")) {
      return List.of();
    }
    var name =
        operations.keySet().stream()
            .filter(template -> call.matches(template.replaceAll("\\{\\w+}", "[^/]+")))
            .findFirst();
    if (name.isEmpty()) {
      return List.of(call + " does not exist");
    }
    var operation = requireNonNull(operations.get(name.get()));
    var faults = new ArrayList<String>();
    var declared = operation.path("parameters").findValuesAsText("name");
    parameters.stream()
        .filter(
            one -> !declared.contains(one) && !one.equals(UNDECLARED_PARAMETERS.get(name.get())))
        .forEach(one -> faults.add(call + " has no parameter " + one));
    if (!request.isMissingNode()) {
      faults.addAll(validate(name.get() + " request", request));
      checkKinds(operation.at("/requestBody" + JSON_SCHEMA), request, faults);
    }
    if (!reply.isMissingNode()) {
      faults.addAll(validate(name.get() + " " + (status < 400 ? status : "default"), reply));
    }
    return faults;
  }

  private List<String> validate(String body, JsonNode value) {
    var wrapped = JsonNodeFactory.instance.objectNode();
    wrapped.set(body, value);
    return schema.validate(wrapped.toString(), InputFormat.JSON).stream()
        .map(Object::toString)
        .toList();
  }

  /** A request names the schema of each object that can name it, and never sends a link. */
  private void checkKinds(JsonNode declared, JsonNode value, List<String> faults) {
    var name = declared.path("$ref").asText().replaceAll(".*/", "");
    var type = name.isEmpty() ? declared : definitions.path(name);
    if (type.path("properties").has("kind") && !name.isEmpty()) {
      if (!value.path("kind").asText().equals(name) || value.has("href")) {
        faults.add("A " + name + " must state its kind, and no href");
      }
    }
    if (value.isArray()) {
      value.forEach(item -> checkKinds(type.path("items"), item, faults));
    }
    value.forEachEntry(
        (field, inner) -> checkKinds(type.path("properties").path(field), inner, faults));
  }

  private static void addBody(ObjectNode bodies, String name, JsonNode body) {
    if (!body.isMissingNode()) {
      bodies.set(name, body);
    }
  }

  private static void correct(ObjectNode definitions) {
    WRAPPED_LISTS.forEach(
        (type, fields) -> {
          var properties = definitions.withObject("/" + type + "/properties");
          for (var field : fields) {
            var list = properties.get(field);
            properties
                .putObject(field)
                .put("type", "object")
                .putObject("properties")
                .set("items", list);
          }
        });
    var error = definitions.withObject("/Error/properties");
    Stream.of("id", "operation_id", "timestamp")
        .forEach(field -> error.putObject(field).put("type", "string"));
    Stream.of("details", "status").forEach(error::putObject);
  }

  private static void close(JsonNode schema) {
    if (schema instanceof ObjectNode object && object.has("properties")) {
      object.put("additionalProperties", false);
    }
    schema.path("properties").forEach(OcmDescription::close);
    schema.path("definitions").forEach(OcmDescription::close);
    if (schema.has("items")) {
      close(schema.get("items"));
    }
  }
}
