package dev.fleetwarden.api.rbac;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.SelectorSpec;
import dev.fleetwarden.domain.fleet.Violations;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a scope that was left blank, as by a template with nothing to fill in, from one that was
 * left out. Only the second may mean cluster-wide, and CEL cannot see the difference.
 */
final class Blanks {
  /** No valid selector, so that it grants nothing wherever it ends up. */
  static final SelectorSpec SELECTOR = new SelectorSpec(Map.of("", ""), null);

  private static final ObjectMapper JSON = new ObjectMapper();

  private Blanks() {}

  /** A client-side apply drops nulls from what it stores; only its annotation still has them. */
  static void refuseDropped(RBACCatalog resource, @Nullable List<BindingSpec> stored) {
    var violations = new Violations();
    var blanks = blanksIn(Api.annotation(resource, Api.LAST_APPLIED).orElse(""));
    for (int i = 0; stored != null && i < stored.size(); i++) {
      var binding = stored.get(i);
      if (binding != null
          && binding.namespaces() == null
          && binding.namespaceSelector() == null
          && blanks.containsKey(binding.name())) {
        violations.add(
            "bindings[" + i + "]." + blanks.get(binding.name()),
            "is null in the annotation "
                + Api.LAST_APPLIED
                + "; leave it out to bind cluster-wide");
      }
    }
    violations.throwIfAny();
  }

  /** The blank field of each binding that has one, by the binding's name. */
  private static Map<String, String> blanksIn(String applied) {
    var blanks = new HashMap<String, String>();
    try {
      for (var binding : JSON.readTree(applied).at("/spec/bindings")) {
        Stream.of("namespaces", "namespaceSelector")
            .filter(field -> binding.path(field).isNull())
            .forEach(field -> blanks.put(binding.path("name").asText(), field));
      }
    } catch (JacksonException _) {
      // Not kubectl's work, and so no evidence either way.
    }
    return blanks;
  }

  abstract static class Reader<T> extends JsonDeserializer<T> {
    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context) {
      return null;
    }
  }

  static final class Names extends Reader<List<String>> {
    @Override
    public List<String> deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return context.readValue(
          parser, context.getTypeFactory().constructCollectionType(List.class, String.class));
    }

    @Override
    public List<String> getNullValue(DeserializationContext context) {
      return List.of();
    }
  }

  static final class Selector extends Reader<SelectorSpec> {
    @Override
    public SelectorSpec deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return context.readValue(parser, SelectorSpec.class);
    }

    @Override
    public SelectorSpec getNullValue(DeserializationContext context) {
      return SELECTOR;
    }
  }
}
