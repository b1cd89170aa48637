package dev.fleetwarden.cli.review;

import dev.fleetwarden.cli.Markdown;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.fleet.Words;
import java.util.stream.Collectors;

/** A plan for a pull request: failures and access first, and the diffs folded away. */
final class PlanMarkdown {
  private PlanMarkdown() {}

  static String of(PlanReport report) {
    var page = new StringBuilder("### " + report.summary() + "\n");
    if (!report.finished()) {
      page.append("\n**The time ran out, so this plan is incomplete.**\n");
    }
    for (var verdict : report.remarkable()) {
      page.append("\n**").append(Markdown.escape(verdict.headline())).append("**\n");
      page.append(verdict.details().isEmpty() ? "" : "\n");
      verdict
          .details()
          .forEach(line -> page.append("- ").append(Markdown.escape(line)).append('\n'));
    }
    report
        .cautions()
        .forEach(line -> page.append("\n> ").append(Markdown.escape(line)).append('\n'));
    for (var group : report.forecast().byAccess()) {
      page.append("\n#### Access on ").append(report.heading(group)).append("\n\n");
      page.append(AccessWords.changes(group.shared()).markdown());
    }
    for (var group : report.forecast().byChanges()) {
      page.append(
          "\n<details><summary>%s on %s</summary>\n\n"
              .formatted(Words.count(group.shared().size(), "change"), report.heading(group)));

      var diff =
          group.shared().stream()
              .flatMap(change -> ObjectDiff.lines(change).stream())
              .map(Terminal::safe)
              .collect(Collectors.joining("\n"));
      var fence = "```";
      while (diff.contains(fence)) {
        fence += fence;
      }
      page.append(fence)
          .append("diff\n")
          .append(diff)
          .append('\n')
          .append(fence)
          .append("\n\n</details>\n");
    }
    return page.toString();
  }
}
