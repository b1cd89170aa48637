package dev.fleetwarden.cli.backup;

import dev.fleetwarden.application.backup.RestoreFleet;
import dev.fleetwarden.cli.Table;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.Terminal.Style;
import dev.fleetwarden.domain.backup.CredentialState;
import dev.fleetwarden.domain.backup.FleetObject;
import dev.fleetwarden.domain.backup.GroupKind;
import dev.fleetwarden.domain.backup.ObjectRef;
import dev.fleetwarden.domain.backup.RestorePlan;
import dev.fleetwarden.domain.backup.RestoreStep;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A restore's plan and its result, for a terminal. */
record RestoreText(Terminal terminal) {
  /** Such as {@code 2 MemberCluster, 3 Secret}. */
  static String counts(List<FleetObject> objects) {
    return byKind(objects).entrySet().stream()
        .map(kind -> kind.getValue().size() + " " + kind.getKey())
        .collect(Collectors.joining(", "));
  }

  void plan(RestorePlan plan, String hub) {
    var backup = plan.backup();
    var taken = backup.takenAt().map(time -> ", as of " + time + ",").orElse("");
    terminal.result(Style.BOLD, "The fleet " + backup.fleet() + taken + " on the hub " + hub);
    var groups = new TreeMap<RestoreStep.Action, Map<String, List<FleetObject>>>();
    for (var step : plan.steps()) {
      groups
          .computeIfAbsent(step.action(), _ -> new LinkedHashMap<>())
          .computeIfAbsent(step.note(), _ -> new ArrayList<>())
          .add(step.wanted());
    }
    var table = new Table("ACTION", "KIND", "NAMES", "NOTE");
    groups.forEach(
        (action, byNote) ->
            byNote.forEach(
                (note, objects) ->
                    rows(
                        table,
                        action.name().toLowerCase(Locale.ROOT),
                        objects,
                        note,
                        backup.fleet())));
    var others = plan.others().stream().filter(object -> object.kind().isOurs()).toList();
    rows(table, "keep", others, "not in the backup", backup.fleet());
    table.print(terminal);
    terminal.out().println();
    for (var step : plan.writes()) {
      step.wanted()
          .annotation(StoredSpecs.WAS_INVALID)
          .filter(
              _ ->
                  step.wanted()
                      .fields()
                      .at("spec", "suspend")
                      .equals(Optional.of(new Tree.Flag(true))))
          .ifPresent(
              fault ->
                  terminal.warning(
                      step.wanted() + " was invalid, and comes back suspended: " + fault));
    }
  }

  void result(RestoreFleet.Result result, boolean dryRun) {
    result.credentials().forEach(this::broken);
    untried(result.credentials());
    result.failures().forEach(failure -> terminal.complain("cannot restore " + failure));
    if (dryRun) {
      var needs =
          result.objections().isEmpty()
              ? ""
              : " It needs --yes: " + String.join("; ", result.objections()) + ".";
      terminal.result(Style.BOLD, "Nothing was written, as this is a dry run." + needs);
    } else if (!result.objections().isEmpty()) {
      terminal.complain(
          "nothing was written: "
              + String.join("; ", result.objections())
              + ". Pass --yes to restore all the same");
    } else if (!result.failures().isEmpty()) {
      terminal.complain(
          "the restore stopped after "
              + Words.count(result.written(), "object")
              + "; it is safe to run it again");
    } else {
      var written =
          result.written() == 0
              ? "Nothing to restore."
              : "Restored " + Words.count(result.written(), "object") + ".";
      var relinked =
          result.relinked() == 0
              ? ""
              : " Repaired the owner references of "
                  + Words.count(result.relinked(), "object")
                  + ".";
      terminal.result(Style.BOLD, written + relinked);
    }
  }

  /** With no operator, hundreds of control planes have the same cause. */
  private void untried(Map<ObjectRef, CredentialState> credentials) {
    var byCause = new LinkedHashMap<String, List<String>>();
    credentials.forEach(
        (holder, state) -> {
          if (!state.isBroken()) {
            byCause.computeIfAbsent(state.message(), _ -> new ArrayList<>()).add(nameOf(holder));
          }
        });
    byCause.forEach(
        (cause, names) ->
            terminal.result(
                Style.BUSY,
                "The credential of " + Words.few(names) + " could not be tried: " + cause));
  }

  private static String nameOf(ObjectRef holder) {
    return holder.kind() + "/" + holder.name();
  }

  private void broken(ObjectRef holder, CredentialState state) {
    if (!state.isBroken()) {
      return;
    }
    var remedy =
        holder.kind().equals(GroupKind.MEMBER)
            ? "; unless its control plane renews it, run fleetwarden join again"
            : "";
    terminal.result(
        Style.BAD,
        "The credential of " + nameOf(holder) + " no longer works: " + state.message() + remedy);
  }

  private static void rows(
      Table table, String action, List<FleetObject> objects, String note, FleetName fleet) {
    byKind(objects)
        .forEach(
            (kind, some) -> {
              var names =
                  some.stream()
                      .map(FleetObject::ref)
                      .map(
                          ref ->
                              ref.isIn(fleet) || ref.namespace().isEmpty()
                                  ? ref.name()
                                  : ref.namespace() + "/" + ref.name());
              table.row(action, kind, Words.few(names.toList()), note);
            });
  }

  private static Map<GroupKind, List<FleetObject>> byKind(List<FleetObject> objects) {
    return objects.stream()
        .collect(Collectors.groupingBy(FleetObject::kind, LinkedHashMap::new, Collectors.toList()));
  }
}
