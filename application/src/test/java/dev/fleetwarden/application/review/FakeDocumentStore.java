package dev.fleetwarden.application.review;

import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.review.HubObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A hub in memory that merges each field by its manager, as a server-side apply does. */
final class FakeDocumentStore implements DocumentStore {
  private static final Map<String, String> REQUIRED =
      Map.of("MemberCluster", "kubeconfigSecretRef", "RBACCatalog", "clusterSelector");

  private final Map<PolicyId, Stored> objects = new HashMap<>();

  /** Each write that was stored, such as {@code apply team}. */
  final List<String> writes = new ArrayList<>();

  /** Runs before each write that is no dry run, and may interfere or throw. */
  Runnable beforeWrite = () -> {};

  /** Runs before each read. */
  Runnable beforeRead = () -> {};

  boolean down;

  private record Stored(Tree.Mapping ours, Tree.Mapping theirs, long generation) {
    Tree.Mapping whole() {
      return merge(theirs, ours);
    }

    Stored then(Tree.Mapping nextOurs, Tree.Mapping nextTheirs) {
      boolean same = merge(nextTheirs, nextOurs).at("spec").equals(whole().at("spec"));
      return new Stored(nextOurs, nextTheirs, same ? generation : generation + 1);
    }
  }

  /** A merge patch by another manager. */
  void patch(HubObject file, Tree.Mapping patch) {
    var old = stored(file);
    objects.put(file.id(), old.then(without(old.ours, patch), merge(old.theirs, patch)));
  }

  @Override
  public Optional<HubObject> find(HubObject file) {
    beforeRead.run();
    answer();
    return peek(file);
  }

  /** As a test reads it, which is no call. */
  Optional<HubObject> peek(HubObject file) {
    return Optional.ofNullable(objects.get(file.id())).map(stored -> shown(file, stored));
  }

  @Override
  public HubObject apply(HubObject file, boolean dryRun) {
    return write(
        "apply", file, dryRun, old -> old.then(file.fields(), without(old.theirs, file.fields())));
  }

  @Override
  public void replaceSpec(HubObject file, Tree.Mapping spec, boolean dryRun) {
    if (find(file).isEmpty()) {
      throw UserError.failed("cannot apply " + file.id() + ": not found");
    }
    write(
        "replace",
        file,
        dryRun,
        old -> old.then(old.ours.without("spec"), old.theirs.with("spec", spec)));
  }

  private HubObject write(
      String verb, HubObject file, boolean dryRun, UnaryOperator<Stored> change) {
    if (!dryRun) {
      beforeWrite.run();
    }
    answer();
    var next = change.apply(stored(file));
    var required = REQUIRED.get(file.id().kind());
    if (required != null && next.whole().at("spec", required).isEmpty()) {
      throw UserError.badInput("the hub refuses it: spec." + required + ": Required value");
    }
    if (!dryRun) {
      objects.put(file.id(), next);
      writes.add(verb + " " + file.id().name());
    }
    return shown(file, next);
  }

  private void answer() {
    if (down) {
      throw UserError.failed("the hub did not answer in time");
    }
  }

  private Stored stored(HubObject file) {
    return objects.getOrDefault(file.id(), new Stored(Tree.Mapping.EMPTY, Tree.Mapping.EMPTY, 0));
  }

  private static HubObject shown(HubObject file, Stored stored) {
    var managers =
        List.of(
            Map.of("manager", "fleetwarden", "operation", "Apply", "fieldsV1", owned(stored.ours)),
            Map.of("manager", "kubectl", "operation", "Update", "fieldsV1", owned(stored.theirs)));
    var added =
        HubFiles.mapping(
            Map.of("metadata", Map.of("generation", stored.generation, "managedFields", managers)));
    return new HubObject(file.id(), file.category(), merge(stored.whole(), added));
  }

  private static Tree owned(Tree value) {
    var fields = new HashMap<String, Tree>();
    if (value instanceof Tree.Mapping mapping) {
      mapping.fields().forEach((name, inner) -> fields.put("f:" + name, owned(inner)));
    }
    return new Tree.Mapping(fields);
  }

  private static Tree.Mapping merge(Tree.Mapping under, Tree.Mapping over) {
    var fields = new HashMap<>(under.fields());
    over.fields()
        .forEach(
            (name, value) ->
                fields.merge(
                    name,
                    value,
                    (old, next) ->
                        old instanceof Tree.Mapping a && next instanceof Tree.Mapping b
                            ? merge(a, b)
                            : next));
    return new Tree.Mapping(fields);
  }

  /** A manager loses each field to which another gives a different value. */
  private static Tree.Mapping without(Tree.Mapping held, Tree.Mapping taken) {
    var fields = new HashMap<>(held.fields());
    taken
        .fields()
        .forEach(
            (name, value) ->
                fields.computeIfPresent(
                    name,
                    (_, old) ->
                        old instanceof Tree.Mapping a && value instanceof Tree.Mapping b
                            ? without(a, b)
                            : old.equals(value) ? old : null));
    return new Tree.Mapping(fields);
  }
}
