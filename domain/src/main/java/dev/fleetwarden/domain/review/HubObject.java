package dev.fleetwarden.domain.review;

import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.fleet.Member;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * An object of one of the hub's kinds, as a file states it or as the hub stores it, and how the one
 * merges into the other.
 */
public record HubObject(PolicyId id, Category category, Tree.Mapping fields) {
  private static final String SUSPEND = Member.Feature.SUSPENDED.field();
  private static final String GATEWAY = Member.Feature.GATEWAY.field();

  /** The kinds whose specs merge alike. */
  public enum Category {
    /**
     * Its spec is the file's, whoever wrote the last one: merged with that, a selector would be
     * neither's. A suspension by someone else stands.
     */
    POLICY,
    /** Of its spec, only {@code gateway} gives access. So that is never on for want of a word. */
    MEMBER,
    /** It merges as any other, and hands its labels on to its member. */
    CONTROL_PLANE,
    OTHER
  }

  public Tree.Mapping spec() {
    return fields.mappingAt("spec");
  }

  public HubObject withSpec(Tree.Mapping spec) {
    return new HubObject(id, category, fields.with("spec", spec));
  }

  HubObject stating(Tree.Mapping other) {
    return new HubObject(id, category, other);
  }

  Tree.Mapping labels() {
    return fields.mappingAt("metadata", "labels");
  }

  HubObject withLabels(Tree.Mapping labels) {
    return stating(fields.with("metadata", fields.mappingAt("metadata").with("labels", labels)));
  }

  Optional<String> ownerOfKind(String kind) {
    return fields.itemsAt("metadata", "ownerReferences").stream()
        .filter(owner -> owner.textAt("kind").equals(Optional.of(kind)))
        .flatMap(owner -> owner.textAt("name").stream())
        .findFirst();
  }

  /** Only the name of a control plane's MemberCluster. Under Cluster API, that is its Cluster's. */
  HubObject member() {
    var name = ownerOfKind("Cluster").orElse(id.name());
    return new HubObject(
        new PolicyId("MemberCluster", id.fleet(), name), Category.MEMBER, Tree.Mapping.EMPTY);
  }

  public long generation() {
    return fields.longAt("metadata", "generation").orElse(1L);
  }

  public boolean isSuspendedPolicy() {
    return category == Category.POLICY
        && fields.at("spec", SUSPEND).equals(Optional.of(new Tree.Flag(true)));
  }

  /** Whether someone else's suspension keeps what the file says from the members. */
  public boolean holdsBack(HubObject file) {
    return isSuspendedPolicy() && !file.isSuspendedPolicy();
  }

  public boolean statesTheSameAs(HubObject other) {
    var mine = fields.mappingAt("metadata");
    var theirs = other.fields.mappingAt("metadata");
    return spec().equals(other.spec())
        && Stream.of("labels", "annotations")
            .allMatch(map -> mine.mappingAt(map).equals(theirs.mappingAt(map)));
  }

  /** Whether a server-side apply of this file may leave a field that has to go. */
  public boolean replacesSpec() {
    return fields.at("spec").isPresent()
        && (category == Category.POLICY
            || (category == Category.MEMBER && fields.at("spec", GATEWAY).isEmpty()));
  }

  /** The spec that this file must leave, if the server's merge gives another. */
  public Optional<Tree.Mapping> specInPlaceOf(HubObject merged) {
    var wanted =
        category == Category.MEMBER
            ? merged.spec().without(GATEWAY)
            : merged.spec().at(SUSPEND).map(flag -> spec().with(SUSPEND, flag)).orElse(spec());
    return Optional.of(wanted).filter(spec -> replacesSpec() && !spec.equals(merged.spec()));
  }

  /**
   * What applying this file would store, worked out with no server. A server-side apply drops what
   * it alone set and the file now lacks, and leaves what others set.
   */
  public HubObject appliedTo(HubObject stored) {
    var metadata = stored.fields.mappingAt("metadata");
    for (var map : List.of("labels", "annotations")) {
      metadata = metadata.with(map, merged(stored, _ -> true, "metadata", map));
    }
    Predicate<String> merges =
        name -> category == Category.MEMBER ? !name.equals(GATEWAY) : name.equals(SUSPEND);
    var spec = fields.at("spec").isEmpty() ? stored.spec() : merged(stored, merges, "spec");
    return new HubObject(id, category, stored.fields.with("metadata", metadata).with("spec", spec));
  }

  private Tree.Mapping merged(HubObject stored, Predicate<String> merges, String... path) {
    var entries = new HashMap<>(stored.fields.mappingAt(path).fields());
    entries.keySet().removeIf(name -> !merges.test(name) || stored.isOnlyOurs(path, name));
    entries.putAll(fields.mappingAt(path).fields());
    return new Tree.Mapping(entries);
  }

  private boolean isOnlyOurs(String[] parent, String name) {
    var steps = Stream.concat(Stream.of(parent), Stream.of(name)).map(step -> "f:" + step);
    var path = Stream.concat(Stream.of("fieldsV1"), steps).toArray(String[]::new);
    return fields.itemsAt("metadata", "managedFields").stream()
        .filter(entry -> entry.at(path).isPresent())
        .map(
            entry ->
                entry.textAt("manager").orElse("") + " " + entry.textAt("operation").orElse(""))
        .toList()
        .equals(List.of("fleetwarden Apply"));
  }
}
