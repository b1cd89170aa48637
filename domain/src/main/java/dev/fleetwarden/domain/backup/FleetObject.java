package dev.fleetwarden.domain.backup;

import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.lifecycle.Suspension;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A hub object of any kind, as a hub stores it or as a backup holds it. */
public record FleetObject(Tree.Mapping fields) {

  private static final String METADATA = "metadata";
  private static final String LABELS = "labels";
  private static final String ANNOTATIONS = "annotations";
  private static final String OWNERS = "ownerReferences";
  private static final String MANAGERS = "managedFields";

  private static final Set<String> PORTABLE =
      Set.of("name", "namespace", LABELS, ANNOTATIONS, OWNERS, MANAGERS);

  public static FleetObject namespace(String name) {
    var metadata = Tree.Mapping.EMPTY.with("name", new Tree.Text(name));
    return new FleetObject(
        new Tree.Mapping(
            Map.of(
                "apiVersion",
                new Tree.Text("v1"),
                "kind",
                new Tree.Text("Namespace"),
                METADATA,
                metadata)));
  }

  public String apiVersion() {
    return fields.textAt("apiVersion").orElse("");
  }

  public GroupKind kind() {
    return GroupKind.of(apiVersion(), fields.textAt("kind").orElse(""));
  }

  public String name() {
    return fields.textAt(METADATA, "name").orElse("");
  }

  public ObjectRef ref() {
    return kind().named(fields.textAt(METADATA, "namespace").orElse(""), name());
  }

  public boolean is(GroupKind other) {
    return kind().equals(other);
  }

  /** Empty for an object of a backup. */
  public String uid() {
    return fields.textAt(METADATA, "uid").orElse("");
  }

  /** 0 for an object of a backup. */
  public long generation() {
    return fields.longAt(METADATA, "generation").orElse(0L);
  }

  public Optional<Tree> condition(String type) {
    return fields.itemsAt("status", "conditions").stream()
        .filter(condition -> condition.textAt("type").equals(Optional.of(type)))
        .findFirst();
  }

  public boolean isBeingDeleted() {
    return fields.textAt(METADATA, "deletionTimestamp").isPresent();
  }

  public Optional<String> label(String key) {
    return fields.textAt(METADATA, LABELS, key);
  }

  public Optional<String> annotation(String key) {
    return fields.textAt(METADATA, ANNOTATIONS, key);
  }

  public List<OwnerRef> owners() {
    return fields.itemsAt(METADATA, OWNERS).stream()
        .map(owner -> new OwnerRef(owner.mappingAt()))
        .toList();
  }

  /** The Secret with a member's kubeconfig, or with a lease's certificate if that is on the hub. */
  public Optional<ObjectRef> credentialSecret() {
    var name =
        is(GroupKind.MEMBER)
            ? fields.textAt("spec", "kubeconfigSecretRef", "name")
            : fields
                .textAt("spec", "secretRef", "name")
                .filter(
                    _ ->
                        is(GroupKind.LEASE) && fields.at("spec", "secretRef", "cluster").isEmpty());
    return name.map(secret -> GroupKind.SECRET.named(ref().namespace(), secret));
  }

  /** Whether the two have the same labels, annotations and content. */
  public boolean statesTheSameAs(FleetObject other) {
    return content().equals(other.content())
        && labels().equals(other.labels())
        && annotations()
            .without(Metadata.LAST_APPLIED)
            .equals(other.annotations().without(Metadata.LAST_APPLIED));
  }

  /** Who has set which field. Empty if nobody has applied the object. */
  public List<Tree> managers() {
    return fields.itemsAt(METADATA, MANAGERS);
  }

  /** This stored object, with all that the other states. */
  public FleetObject restatedAs(FleetObject other) {
    var restated = new HashMap<>(other.content().fields());
    var metadata = fields.mappingAt(METADATA).without(MANAGERS);
    restated.put(
        METADATA,
        other
            .fields
            .at(METADATA, MANAGERS)
            .map(it -> metadata.with(MANAGERS, it))
            .orElse(metadata));
    fields.at("status").ifPresent(status -> restated.put("status", status));
    return new FleetObject(new Tree.Mapping(restated))
        .withMetadata(LABELS, other.labels())
        .withMetadata(ANNOTATIONS, other.annotations());
  }

  /** A spec, or a Secret's data: all but metadata and status. */
  Tree.Mapping content() {
    return fields.without(METADATA).without("status");
  }

  /** Without what ties it to one hub. Each controller puts its finalizer back. */
  FleetObject portable() {
    var metadata = new HashMap<>(fields.mappingAt(METADATA).fields());
    metadata.keySet().retainAll(PORTABLE);
    return new FleetObject(content().with(METADATA, new Tree.Mapping(metadata)))
        .withMetadata(LABELS, labels())
        .withMetadata(ANNOTATIONS, annotations().without(Suspension.STAGED_AT))
        .withOwners(owners().stream().map(OwnerRef::withoutUid).toList());
  }

  Tree.Mapping annotations() {
    return fields.mappingAt(METADATA, ANNOTATIONS);
  }

  FleetObject withAnnotation(String key, String value) {
    return withMetadata(ANNOTATIONS, annotations().with(key, new Tree.Text(value)));
  }

  /** With the other's value of a field of the spec, or with none if that has none. */
  FleetObject withSpecFieldOf(FleetObject other, String name) {
    var spec = fields.mappingAt("spec");
    var changed =
        other
            .fields
            .at("spec", name)
            .map(value -> spec.with(name, value))
            .orElse(spec.without(name));
    return changed.equals(spec) ? this : new FleetObject(fields.with("spec", changed));
  }

  public FleetObject withOwners(List<OwnerRef> owners) {
    var metadata = fields.mappingAt(METADATA).without(OWNERS);
    var listed = new Tree.Sequence(owners.stream().<Tree>map(OwnerRef::fields).toList());
    return new FleetObject(
        fields.with(METADATA, owners.isEmpty() ? metadata : metadata.with(OWNERS, listed)));
  }

  /** Whether this switch of the spec is on. */
  boolean has(String flag) {
    return fields.at("spec", flag).equals(Optional.of(new Tree.Flag(true)));
  }

  Tree.Mapping labels() {
    return fields.mappingAt(METADATA, LABELS);
  }

  private FleetObject withMetadata(String name, Tree.Mapping map) {
    var metadata = fields.mappingAt(METADATA).without(name);
    return new FleetObject(
        fields.with(METADATA, map.fields().isEmpty() ? metadata : metadata.with(name, map)));
  }

  /** Its fields may be a Secret's. */
  @Override
  public String toString() {
    return ref().toString();
  }
}
