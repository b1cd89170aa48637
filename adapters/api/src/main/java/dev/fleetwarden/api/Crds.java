package dev.fleetwarden.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.stream.Stream;

/** The CRDs that the build generates from our types, with what the generator cannot express. */
public final class Crds {
  static final String RULES = "x-kubernetes-validations";

  private Crds() {}

  public static ObjectNode of(Class<? extends HasMetadata> type) {
    return named(HasMetadata.getFullResourceName(type));
  }

  /** By a name such as {@code memberclusters.fleetwarden.dev}. */
  public static ObjectNode named(String name) {
    var file = "/META-INF/fabric8/" + name + "-v1.yml";
    try (var text = requireNonNull(Crds.class.getResourceAsStream(file), file)) {
      var crd = new YAMLMapper().readValue(text, ObjectNode.class);
      for (var version : crd.path("spec").path("versions")) {
        var schema = (ObjectNode) version.path("schema").path("openAPIV3Schema");
        dropRepeatedRules(schema);
        dropZeroPriorities(version);
        if (Api.GROUP.equals(crd.at("/spec/group").asText())) {
          finish(schema);
          orderColumns((ObjectNode) version);
        }
      }
      return crd;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The first of our fields and rules that an installed CRD lacks. One of a later release lacks
   * none.
   */
  public static Optional<String> lackedBy(JsonNode installed, Class<? extends HasMetadata> type) {
    var ours = of(type).at("/spec/versions/0");
    var theirs =
        installed
            .at("/spec/versions")
            .valueStream()
            .filter(version -> version.path("name").equals(ours.path("name")))
            .findFirst();
    var schema = "/schema/openAPIV3Schema";
    return theirs.isEmpty()
        ? Optional.of("the version " + ours.path("name").asText())
        : lackedBy(theirs.get().at(schema), ours.at(schema), HasMetadata.getKind(type)).findFirst();
  }

  private static Stream<String> lackedBy(JsonNode theirs, JsonNode ours, String path) {
    if (theirs.isMissingNode()) {
      return Stream.of("the field " + path);
    }
    var below =
        ours.has("items")
            ? lackedBy(theirs.path("items"), ours.get("items"), path)
            : ours.path("properties")
                .propertyStream()
                .flatMap(
                    field ->
                        lackedBy(
                            theirs.path("properties").path(field.getKey()),
                            field.getValue(),
                            path + "." + field.getKey()));
    var rules = theirs.path(RULES).findValuesAsText("rule");
    return rules.containsAll(ours.path(RULES).findValuesAsText("rule"))
        ? below
        : Stream.concat(below, Stream.of("a rule on " + path));
  }

  private static void finish(ObjectNode schema) {
    var spec = schema.withObject("/properties/spec").put("description", "What is wanted.");
    if (spec.has("required")) {
      schema.putArray("required").add("spec");
    }
    ScopeRules.addTo(spec);
    // The generator takes no rule from an interface, such as the one that all policies share.
    if (spec.at("/properties/tolerateUnreachable") instanceof ObjectNode tolerance) {
      tolerance
          .putArray(RULES)
          .addObject()
          .put(
              "rule",
              "type(self) == int ? self >= 0 : self.matches('^([0-9]{1,9}|([0-9]{1,2}|100)%)$')")
          .put("message", "must be a count, or a percentage up to 100%");
    }
    var status =
        schema.withObject("/properties/status").put("description", "What the operator found.");
    // Flux would take a new object with no status for a finished one.
    status.putObject("default").put("observedGeneration", -1);
    status
        .withObject("/properties/conditions")
        .put("x-kubernetes-list-type", "map")
        .putArray("x-kubernetes-list-map-keys")
        .add("type");
  }

  /** The generator sorts columns by path; people look for Ready first and Age last. */
  private static void orderColumns(ObjectNode version) {
    var columns = new ArrayList<JsonNode>();
    version.path("additionalPrinterColumns").forEach(columns::add);
    columns.sort(
        Comparator.comparing(
            column ->
                switch (column.path("name").asText()) {
                  case "Ready" -> 0;
                  case "Reason" -> 1;
                  case "Age" -> 3;
                  default -> 2;
                }));
    version.putArray("additionalPrinterColumns").addAll(columns);
  }

  /** A server stores none, so each server-side apply would see a change, and a conflict. */
  private static void dropZeroPriorities(JsonNode version) {
    for (var column : version.path("additionalPrinterColumns")) {
      if (column.path("priority").asInt() == 0) {
        ((ObjectNode) column).remove("priority");
      }
    }
  }

  /** The generator emits a record's rules twice. */
  private static void dropRepeatedRules(JsonNode schema) {
    if (schema.get(RULES) instanceof ArrayNode rules) {
      var distinct = new LinkedHashSet<JsonNode>();
      rules.forEach(distinct::add);
      rules.removeAll().addAll(distinct);
    }
    schema.forEach(Crds::dropRepeatedRules);
  }
}
