package dev.fleetwarden.cli.review;

import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.Terminal.Style;

/** A plan for a terminal. */
final class PlanText {
  private PlanText() {}

  static void print(PlanReport report, Terminal terminal) {
    for (var group : report.forecast().byChanges()) {
      terminal.result(Style.BOLD, "Changes on " + report.heading(group));
      group.shared().stream()
          .flatMap(change -> ObjectDiff.lines(change).stream())
          .forEach(line -> terminal.result(styleOf(line), line));
      terminal.out().println();
    }
    for (var group : report.forecast().byAccess()) {
      terminal.result(Style.BOLD, "Access on " + report.heading(group));
      AccessWords.changes(group.shared()).print(terminal);
      terminal.out().println();
    }
    report.remarkable().forEach(verdict -> verdict.print(terminal));
    report.cautions().forEach(terminal::warning);
    terminal.result(Style.BOLD, report.summary());
  }

  private static Style styleOf(String line) {
    if (line.startsWith("+")) {
      return Style.GOOD;
    }
    if (line.startsWith("-")) {
      return Style.BAD;
    }
    return line.startsWith("@") ? Style.NAME : Style.PLAIN;
  }
}
