package dev.fleetwarden.api.files;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.function.Function;

/**
 * A kind that files may hold.
 *
 * @param mapper makes the domain's value, or throws {@link InvalidSpecException}
 */
public record FileKind<R extends HasMetadata, T>(Class<R> type, Function<R, T> mapper) {
  String kind() {
    return HasMetadata.getKind(type);
  }

  String apiVersion() {
    return HasMetadata.getApiVersion(type);
  }
}
