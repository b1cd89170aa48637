package dev.fleetwarden.domain.delivery;

import dev.fleetwarden.domain.fleet.Labels;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The part of an object's metadata that decisions rest on.
 *
 * @param dependent whether it has an owner reference
 * @param terminating whether it was deleted and waits for a finalizer
 */
public record Metadata(
    Labels labels, Map<String, String> annotations, boolean dependent, boolean terminating) {
  public static final Metadata NONE = of(Labels.NONE, Map.of());

  public Metadata {
    annotations = Map.copyOf(annotations);
  }

  public static Metadata of(Labels labels, Map<String, String> annotations) {
    return new Metadata(labels, annotations, false, false);
  }

  public Optional<String> annotation(String key) {
    return Optional.ofNullable(annotations.get(key));
  }

  public Metadata withLabel(String key, String value) {
    return labels.has(key, value)
        ? this
        : new Metadata(labels.with(key, value), annotations, dependent, terminating);
  }

  public Metadata withoutLabel(String key) {
    var changed = new HashMap<>(labels.entries());
    return changed.remove(key) == null
        ? this
        : new Metadata(new Labels(changed), annotations, dependent, terminating);
  }

  public Metadata withAnnotation(String key, String value) {
    if (value.equals(annotations.get(key))) {
      return this;
    }
    var changed = new HashMap<>(annotations);
    changed.put(key, value);
    return new Metadata(labels, changed, dependent, terminating);
  }

  public Metadata withoutAnnotation(String key) {
    if (!annotations.containsKey(key)) {
      return this;
    }
    var changed = new HashMap<>(annotations);
    changed.remove(key);
    return new Metadata(labels, changed, dependent, terminating);
  }
}
