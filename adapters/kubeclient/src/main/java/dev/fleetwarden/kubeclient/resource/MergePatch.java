package dev.fleetwarden.kubeclient.resource;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A merge patch. A part that is null stays as it is; a null inside a part removes that field. */
@JsonInclude(Include.NON_NULL)
public record MergePatch(
    @Nullable Metadata metadata, @Nullable Record spec, @Nullable Record status) {
  /** Not an ObjectMeta, which would leave an empty list out. */
  @JsonInclude(Include.NON_NULL)
  public record Metadata(
      @Nullable String resourceVersion,
      @Nullable Map<String, @Nullable String> annotations,
      @Nullable List<String> finalizers) {}

  public static MergePatch ofSpec(Record spec) {
    return new MergePatch(null, spec, null);
  }

  public static MergePatch ofStatus(Record status) {
    return new MergePatch(null, null, status);
  }

  /** The list is replaced whole, so the patch holds only for this version of the object. */
  public static MergePatch ofFinalizers(HasMetadata object, Stream<String> all) {
    var version = object.getMetadata().getResourceVersion();
    return new MergePatch(new Metadata(version, null, all.toList()), null, null);
  }
}
