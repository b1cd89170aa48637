package dev.fleetwarden.bootstrap.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** How one simulated member differs from the real one that it copies. */
final class SimulatedMember {
  private final String name;
  private final Map<List<String>, Response> watches = new HashMap<>();
  private final Map<List<String>, Set<String>> deleted = new HashMap<>();
  private long changes;

  /** It then takes requests and answers none, as an API server whose etcd has stalled. */
  volatile boolean hung;

  SimulatedMember(String name) {
    this.name = name;
  }

  /** What the real server answered: a plain document, or the frame of a list and its items. */
  record Original(String frame, Map<String, String> items) {
    static Original of(JsonNode answer) {
      var items = new LinkedHashMap<String, String>();
      answer
          .path("items")
          .forEach(
              item -> {
                var namespace = item.at("/metadata/namespace").asText();
                items.put(
                    (namespace.isEmpty() ? "" : namespace + "/")
                        + item.at("/metadata/name").asText(),
                    item.toString());
              });
      if (answer.has("items")) {
        ((ObjectNode) answer).putArray("items");
      }
      return new Original(answer.toString(), items);
    }
  }

  synchronized byte[] read(List<String> path, Original original) {
    var gone = deleted.getOrDefault(path, Set.of());
    var items =
        original.items().entrySet().stream()
            .filter(item -> !gone.contains(item.getKey()))
            .map(Map.Entry::getValue)
            .collect(Collectors.joining(","));
    if (path.getLast().equals("namespaces")) {
      // The UID of kube-system tells clusters apart.
      items = items.replace("\"uid\":\"", "\"uid\":\"" + name + "-");
    }
    return original.frame().replace("\"items\":[]", "\"items\":[" + items + "]").getBytes(UTF_8);
  }

  synchronized void watch(List<String> path, Response response) {
    response.write(false, ByteBuffer.allocate(0), Callback.NOOP);
    watches.put(path, response);
  }

  synchronized int watches() {
    return watches.size();
  }

  synchronized void forgetWatches() {
    watches.clear();
  }

  synchronized boolean delete(List<String> collection, String object, String stored) {
    if (!deleted.computeIfAbsent(collection, _ -> new HashSet<>()).add(object)) {
      return false;
    }
    var watch = watches.get(collection);
    if (watch != null) {
      var last =
          stored.replaceFirst(
              "\"resourceVersion\":\"\\d+\"",
              "\"resourceVersion\":\"" + (1_000_000 + ++changes) + "\"");
      watch.write(
          false, UTF_8.encode("{\"type\":\"DELETED\",\"object\":" + last + "}\n"), Callback.NOOP);
    }
    return true;
  }
}
