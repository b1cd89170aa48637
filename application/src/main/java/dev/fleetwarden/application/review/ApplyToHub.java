package dev.fleetwarden.application.review;

import static java.util.Objects.requireNonNull;

import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.review.ApplyOrder;
import dev.fleetwarden.domain.review.HubEdit;
import dev.fleetwarden.domain.review.HubObject;
import dev.fleetwarden.domain.review.Staging;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stores files' objects on the hub, or says what that would make of them. */
public final class ApplyToHub {
  private final DocumentStore hub;

  public ApplyToHub(DocumentStore hub) {
    this.hub = hub;
  }

  /** The files' own edits, and those that an operator will then make of control planes' members. */
  public List<HubEdit> previewAll(List<HubObject> files, boolean askHub) {
    var stated = files.stream().map(HubObject::id).collect(Collectors.toSet());
    var edits = files.stream().map(file -> preview(file, askHub)).toList();
    var following =
        edits.stream()
            .flatMap(
                edit ->
                    edit
                        .memberToRelabel()
                        .filter(member -> !stated.contains(member.id()))
                        .flatMap(hub::find)
                        .flatMap(edit::pendingOn)
                        .stream());
    return Stream.concat(edits.stream(), following).toList();
  }

  /** Without {@code askHub}, the hub is only read. */
  HubEdit preview(HubObject file, boolean askHub) {
    var stored = hub.find(file);
    return new HubEdit(
        file,
        stored,
        askHub ? dryRun(file, stored.isPresent()) : stored.map(file::appliedTo).orElse(file));
  }

  /**
   * If the hub refuses one file, it gets none. After a failure, running again finishes the change.
   * {@code progress} hears of each object in kubectl's words.
   */
  public List<HubEdit> run(List<HubObject> files, InstantSource clock, Consumer<String> progress) {
    var planned = files.stream().map(file -> preview(file, true)).toList();
    var made = new HashMap<PolicyId, HubEdit>();
    for (var round : ApplyOrder.of(planned)) {
      for (var step : round.steps()) {
        var file = step.edit().file();
        var edit = new HubEdit(file, step.edit().before(), write(step));
        if (step.isLast()) {
          made.put(file.id(), edit);
          progress.accept(file.id() + " " + edit.outcome());
        } else {
          progress.accept(file.id() + " staged, until the other objects have changed");
        }
      }
      var waiter = new DeadlineWaiter(clock, Staging.OPERATOR);
      for (var awaited : round.awaited()) {
        waiter.await(() -> hub.find(awaited.object()).map(awaited.isDone()::test).orElse(true));
      }
    }
    return files.stream().map(file -> requireNonNull(made.get(file.id()))).toList();
  }

  private HubObject write(ApplyOrder.Step step) {
    var file = step.written();
    // A replacement would make a stand-in's suspension another writer's, which stays.
    if (step.isLast() && file.replacesSpec() && step.edit().before().isPresent()) {
      file.specInPlaceOf(hub.apply(file, true))
          .ifPresent(spec -> hub.replaceSpec(file, spec, false));
    }
    return hub.apply(file, false);
  }

  private HubObject dryRun(HubObject file, boolean isStored) {
    var merged = hub.apply(file, true);
    var spec = file.specInPlaceOf(merged);
    if (spec.isPresent() && isStored) {
      // The merge can hide what the hub would refuse, such as an emptied selector.
      hub.replaceSpec(file, spec.get(), true);
    }
    return spec.map(merged::withSpec).orElse(merged);
  }
}
