package dev.fleetwarden.cli.backup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.api.Trees;
import dev.fleetwarden.api.files.FileKind;
import dev.fleetwarden.api.request.AccessRequests;
import dev.fleetwarden.cli.review.input.HubFleets;
import dev.fleetwarden.domain.backup.FleetObject;
import dev.fleetwarden.domain.backup.GroupKind;
import dev.fleetwarden.platform.FileKinds;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;

/** Between JSON and the domain's objects, with every null kept. */
final class FleetObjects {
  private FleetObjects() {}

  /** A spec that an earlier release stored is given in today's form. The argument is used up. */
  static FleetObject of(ObjectNode json) {
    var metadata = json.withObjectProperty("metadata");
    var managed = ManagedFields.portable(metadata.path(ManagedFields.FIELD));
    metadata.remove(ManagedFields.FIELD);
    // Only the operator applies a revision, and never again.
    if (!managed.isEmpty() && !json.path("kind").asText().equals(GroupKind.REVISION.kind())) {
      metadata.set(ManagedFields.FIELD, managed);
    }
    StoredSpecs.restate(json);
    if (json.path("kind").asText().equals(GroupKind.REQUEST.kind())
        && json.at("/status/history").isArray()) {
      // Who approved what is a request's whole worth afterwards.
      json.withObject("/metadata/annotations")
          .put(AccessRequests.HISTORY, json.at("/status/history").toString());
    }
    var spec = json.remove("spec");
    var fields = Trees.mapping(json);
    // A null such as expiresAt's makes a policy invalid, and without it the policy would grant.
    return new FleetObject(spec == null ? fields : fields.with("spec", Trees.withNulls(spec)));
  }

  static ObjectNode json(FleetObject object) {
    return Trees.json(object.fields());
  }

  static <R extends HasMetadata> R resource(FleetObject object, Class<R> type) {
    return HubFleets.read(json(object), type);
  }

  /** Its class, if files may hold its kind. */
  static Optional<FileKind<?, ?>> fileKind(GroupKind kind) {
    return FileKinds.ALL.stream()
        .filter(
            each ->
                kind.equals(
                    GroupKind.of(
                        HasMetadata.getApiVersion(each.type()), HasMetadata.getKind(each.type()))))
        .findFirst();
  }
}
