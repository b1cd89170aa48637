package dev.fleetwarden.kubeclient;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every object that a query finds, at one version. There is no partial listing. */
public record Lister<T>(List<T> items, String resourceVersion) {
  private static final String PAGE_SIZE = "500";

  /** Reads page by page and item by item, so that only decoded values pile up. */
  public static <T> Lister<T> read(KubeConnection connection, ListQuery query, Decoder<T> decoder) {
    var items = new ArrayList<T>();
    var first = query.listRequest().with("limit", PAGE_SIZE).within(Duration.ofMinutes(1));
    var request = first;
    while (true) {
      JsonNode metadata;
      try (var response = KubeConnection.execute(connection.call(request));
          var parser = Json.MAPPER.createParser(response.body().byteStream())) {
        metadata = readPage(parser, object -> items.add(decoder.decode(object)));
      } catch (IOException e) {
        throw ApiFailures.unanswered(e);
      }
      var next = metadata.path("continue").asText("");
      if (next.isEmpty()) {
        return new Lister<>(
            Collections.unmodifiableList(items), metadata.path("resourceVersion").asText(""));
      }
      request = first.with("continue", next);
    }
  }

  /** Every object of a type, in one namespace or in all. */
  public static <T extends HasMetadata> List<T> of(
      KubeConnection connection, Class<T> type, @Nullable String namespace) {
    var query = ListQuery.of(ApiResource.of(type)).in(namespace);
    return read(connection, query, object -> Json.convert(object, type)).items();
  }

  private static JsonNode readPage(JsonParser parser, Consumer<ObjectNode> each)
      throws IOException {
    var header = Json.object();
    boolean hasItems = false;
    if (parser.nextToken() == JsonToken.START_OBJECT) {
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        var field = parser.currentName();
        var token = parser.nextToken();
        hasItems |= field.equals("items");
        if (field.equals("items") && token == JsonToken.START_ARRAY) {
          while (parser.nextToken() == JsonToken.START_OBJECT) {
            each.accept(withKind(parser.readValueAsTree(), header));
          }
        } else {
          header.set(field, parser.readValueAsTree());
        }
      }
    }
    if (!hasItems || !header.has("metadata") || parser.currentToken() != JsonToken.END_OBJECT) {
      throw new IOException("the server's answer is not a Kubernetes list");
    }
    return header.path("metadata");
  }

  /** The items of a built-in kind's list do not say what they are. */
  private static ObjectNode withKind(ObjectNode item, ObjectNode header) {
    var listKind = header.path("kind").asText();
    if (!item.has("kind") && listKind.endsWith("List")) {
      item.put("kind", listKind.substring(0, listKind.length() - "List".length()));
      item.put("apiVersion", header.path("apiVersion").asText());
    }
    return item;
  }
}
