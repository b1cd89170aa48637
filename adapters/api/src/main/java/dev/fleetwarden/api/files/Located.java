package dev.fleetwarden.api.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A parsed value that remembers its line. An alias shares the value that it names. */
sealed interface Located {
  int MAX_DEPTH = 100;

  int line();

  /** About how many bytes the value takes once its aliases are written out. */
  long weight();

  /** How deeply the value nests once its aliases are written out. */
  int depth();

  JsonNode toJson();

  /** The line of the value at {@code path}, or of the nearest value around it that is there. */
  default int lineOf(String path) {
    return line();
  }

  record Scalar(int line, JsonNode value) implements Located {
    @Override
    public long weight() {
      return 4L + value.asText().length();
    }

    @Override
    public int depth() {
      return 0;
    }

    @Override
    public JsonNode toJson() {
      return value;
    }
  }

  record Sequence(int line, List<Located> items, long weight, int depth) implements Located {
    private static final Pattern INDEX = Pattern.compile("\\[(\\d{1,9})]");

    static Sequence of(int line, List<Located> items) {
      return new Sequence(
          line,
          items,
          4 + items.stream().mapToLong(Located::weight).sum(),
          1 + items.stream().mapToInt(Located::depth).max().orElse(0));
    }

    @Override
    public JsonNode toJson() {
      var array = JsonNodeFactory.instance.arrayNode(items.size());
      items.forEach(item -> array.add(item.toJson()));
      return array;
    }

    @Override
    public int lineOf(String path) {
      var index = INDEX.matcher(path);
      return index.lookingAt() && Integer.parseInt(index.group(1)) < items.size()
          ? items.get(Integer.parseInt(index.group(1))).lineOf(path.substring(index.end()))
          : line;
    }
  }

  /** A mapping's value, with the line of its key. */
  record Field(int line, Located value) {}

  record Mapping(int line, Map<String, Field> fields, long weight, int depth) implements Located {
    static Mapping of(int line, Map<String, Field> fields) {
      long weight = 4;
      int depth = 0;
      for (var field : fields.entrySet()) {
        weight += field.getKey().length() + field.getValue().value().weight();
        depth = Math.max(depth, field.getValue().value().depth());
      }
      return new Mapping(line, fields, weight, depth + 1);
    }

    Optional<Located> get(String key) {
      return Optional.ofNullable(fields.get(key)).map(Field::value);
    }

    /** The text at {@code key}; empty if there is none. */
    String text(String key) {
      return get(key).orElse(null) instanceof Scalar scalar && !scalar.value().isNull()
          ? scalar.value().asText()
          : "";
    }

    @Override
    public ObjectNode toJson() {
      var object = JsonNodeFactory.instance.objectNode();
      fields.forEach((key, field) -> object.set(key, field.value().toJson()));
      return object;
    }

    @Override
    public int lineOf(String path) {
      var rest = path.startsWith(".") ? path.substring(1) : path;
      // A key may hold dots, as a label's does, so the longest key that fits wins.
      for (int end = rest.length(); end > 0; end--) {
        boolean whole = end == rest.length();
        if (whole || rest.charAt(end) == '.' || rest.charAt(end) == '[') {
          var field = fields.get(rest.substring(0, end));
          if (field != null) {
            return whole ? field.line() : field.value().lineOf(rest.substring(end));
          }
        }
      }
      return line;
    }
  }
}
