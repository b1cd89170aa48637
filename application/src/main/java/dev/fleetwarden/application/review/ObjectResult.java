package dev.fleetwarden.application.review;

import dev.fleetwarden.application.fleet.FleetOverview;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.outcome.Outcome;
import dev.fleetwarden.domain.delivery.outcome.SyncState;
import dev.fleetwarden.domain.status.Readiness;
import dev.fleetwarden.domain.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/** How one object stands when a command ends. */
public record ObjectResult(
    PolicyId object,
    Readiness readiness,
    List<FleetOverview.FailureRow> failures,
    List<String> warnings) {

  public static ObjectResult of(Outcome outcome) {
    var rows = new ArrayList<FleetOverview.FailureRow>();
    outcome.failures().forEach(found -> rows.add(row(found)));
    for (var state : new TreeMap<>(outcome.states()).entrySet()) {
      if (state.getValue() == SyncState.PROGRESSING) {
        var why = "it has not answered, or not finished";
        rows.add(
            new FleetOverview.FailureRow(
                state.getKey().value(), Optional.empty(), "Progressing", why));
      }
    }
    return new ObjectResult(
        outcome.intent().id(), outcome.readiness(), List.copyOf(rows), outcome.warnings());
  }

  /** A suspended object is as its author wants it. */
  public boolean isFine() {
    return readiness.isReady() || (readiness.state() == Readiness.State.IDLE && failures.isEmpty());
  }

  /** For a policy that is suspended though its file says no such thing. */
  ObjectResult heldBack() {
    return new ObjectResult(
        object,
        Readiness.stalled(
            Outcome.Reason.SUSPENDED,
            "Stored and not delivered: someone else has set spec.suspend on the hub"),
        failures,
        warnings);
  }

  public String headline() {
    boolean saysItsReason = readiness.message().startsWith(readiness.reason() + " ");
    return object + ": " + (saysItsReason ? "" : readiness.reason() + ": ") + readiness.message();
  }

  public List<String> details() {
    var lines = new ArrayList<String>();
    for (var row : failures) {
      var where = row.member() + row.object().map(name -> ": " + name).orElse("");
      lines.add(where + ": " + row.reason() + ": " + row.message());
    }
    warnings.forEach(text -> lines.add("warning: " + text));
    return lines;
  }

  private static FleetOverview.FailureRow row(Outcome.MemberFinding found) {
    var failure = found.finding().failure();
    return new FleetOverview.FailureRow(
        found.member().value(),
        found.finding().object().map(ObjectKey::toString),
        Words.pascalCase(failure.reason()),
        failure.message());
  }
}
