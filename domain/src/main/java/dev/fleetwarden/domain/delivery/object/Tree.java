package dev.fleetwarden.domain.delivery.object;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** An immutable JSON value. There is no null: Kubernetes reads a null field as an absent one. */
public sealed interface Tree {

  /** The value that the field names lead to. */
  default Optional<Tree> at(String... path) {
    Tree node = this;
    for (var name : path) {
      node = node instanceof Mapping mapping ? mapping.fields().get(name) : null;
      if (node == null) {
        return Optional.empty();
      }
    }
    return Optional.of(node);
  }

  default Optional<String> textAt(String... path) {
    return at(path)
        .flatMap(node -> node instanceof Text text ? Optional.of(text.value()) : Optional.empty());
  }

  default Optional<Long> longAt(String... path) {
    return at(path).orElse(null) instanceof Decimal(var number)
        ? Optional.of(number.longValue())
        : Optional.empty();
  }

  /** The items of the sequence at the path; none if there is no sequence. */
  default List<Tree> itemsAt(String... path) {
    return at(path).orElse(null) instanceof Sequence sequence ? sequence.items() : List.of();
  }

  /** The texts among those items. */
  default List<String> textsAt(String... path) {
    return itemsAt(path).stream().flatMap(item -> item.textAt().stream()).toList();
  }

  /** The mapping at the path; an empty one if there is no mapping. */
  default Mapping mappingAt(String... path) {
    return at(path).orElse(null) instanceof Mapping mapping ? mapping : Mapping.EMPTY;
  }

  /** An object. Its fields are sorted by name, so equal mappings print alike. */
  record Mapping(Map<String, Tree> fields) implements Tree {
    public static final Mapping EMPTY = new Mapping(Map.of());

    /** Stands for a JSON null, in the few places that must hand one on. */
    public static final Mapping NULL = new Mapping(Map.of("\0", new Flag(true)));

    public Mapping {
      fields = Collections.unmodifiableMap(new TreeMap<>(fields));
    }

    public Mapping with(String name, Tree value) {
      var changed = new TreeMap<>(fields);
      changed.put(name, value);
      return new Mapping(changed);
    }

    public Mapping without(String name) {
      var changed = new TreeMap<>(fields);
      return changed.remove(name) == null ? this : new Mapping(changed);
    }
  }

  record Sequence(List<Tree> items) implements Tree {
    public Sequence {
      items = List.copyOf(items);
    }
  }

  record Text(String value) implements Tree {}

  /** A number; 1 and 1.0 are the same one. */
  record Decimal(BigDecimal value) implements Tree {
    public Decimal {
      value = value.stripTrailingZeros();
    }
  }

  record Flag(boolean value) implements Tree {}

  /** A text that equal trees share, and no others. Digests of it are stored, so it is fixed. */
  default String canonical() {
    return switch (this) {
      case Mapping(var fields) ->
          fields.entrySet().stream()
              .map(field -> new Text(field.getKey()).canonical() + field.getValue().canonical())
              .collect(Collectors.joining(",", "{", "}"));
      case Sequence(var items) ->
          items.stream().map(Tree::canonical).collect(Collectors.joining(",", "[", "]"));
      case Text(var text) -> text.length() + ":" + text;
      case Decimal(var number) -> number.toString();
      case Flag(var flag) -> Boolean.toString(flag);
    };
  }
}
