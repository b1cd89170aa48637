package dev.fleetwarden.cli.review.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.cli.Markdown;
import dev.fleetwarden.cli.Output;
import dev.fleetwarden.cli.Table;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.Terminal.Style;
import dev.fleetwarden.cli.review.output.RbacTrees;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.impact.Effect;
import dev.fleetwarden.domain.impact.Impact;
import dev.fleetwarden.domain.impact.Undecided;
import dev.fleetwarden.domain.impact.WorkloadVerdict;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.kubeclient.resource.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A plan with its impact, in whichever format. */
record ImpactReport(PlanReport plan, Impact impact) {
  private static final List<String> COLUMNS =
      List.of("NAMESPACE", "WORKLOAD", "EFFECT", "POLICY", "MESSAGE");

  /** A comment on a pull request holds 65,536 characters, and the plan follows. */
  private static final int MARKDOWN_ROWS = 150;

  private static final int MARKDOWN_CHARACTERS = 40_000;

  void print(Output output, Terminal terminal) {
    switch (output) {
      case TEXT, TABLE -> printText(terminal);
      case MARKDOWN -> terminal.results(markdown() + "\n" + PlanMarkdown.of(plan));
      case JSON, YAML -> terminal.results(output.of(tree()));
      case CSV -> {
        terminal.results(csv());
        // The rows have no place for the plan's own failures.
        plan.remarkable()
            .forEach(
                each ->
                    terminal.note(
                        String.join(
                            "; ",
                            Stream.concat(Stream.of(each.headline()), each.details().stream())
                                .toList())));
        Stream.concat(plan.gaps().stream(), plan.warnings().stream()).forEach(terminal::warning);
        terminal.note(summary());
      }
    }
  }

  private void printText(Terminal terminal) {
    PlanText.print(plan, terminal);
    for (var group : impact.groups()) {
      terminal.out().println();
      terminal.result(Style.BOLD, heading(group));
      table(group.findings()).print(terminal);
    }
    terminal.out().println();
    impact
        .undecided()
        .forEach(
            (each, members) ->
                terminal.result(
                    each.severity() == Undecided.Severity.FAILED ? Style.BAD : Style.BUSY,
                    line(each, members)));
    terminal.result(Style.BOLD, summary());
  }

  private String markdown() {
    var page = new StringBuilder("### " + Markdown.escape(summary()) + "\n");
    page.append(impact.undecided().isEmpty() ? "" : "\n");
    impact
        .undecided()
        .forEach(
            (each, members) ->
                page.append("- ").append(Markdown.escape(line(each, members))).append('\n'));
    var groups = impact.groups();
    var shown = fitting(groups, MARKDOWN_CHARACTERS - page.length());
    for (var group : groups) {
      var rows = group.findings().stream().filter(shown::contains).toList();
      if (!rows.isEmpty()) {
        page.append("\n#### ")
            .append(Markdown.escape(heading(group)))
            .append("\n\n")
            .append(table(rows).markdown());
      }
    }
    int more = impact.findings().size() - shown.size();
    return page
        + (more > 0
            ? "\n" + Words.count(more, "more row") + " did not fit; `-o csv` has all.\n"
            : "");
  }

  /** New denials are the last to be left out. */
  private static Set<WorkloadVerdict> fitting(List<Impact.Group> groups, int characters) {
    var gravestFirst =
        groups.stream()
            .flatMap(group -> group.findings().stream())
            .sorted(
                Comparator.comparing((WorkloadVerdict each) -> !each.verdict().isNew())
                    .thenComparing(each -> each.verdict().effect()))
            .limit(MARKDOWN_ROWS)
            .toList();
    int headings = table(List.of()).markdown().length();
    int room = characters;
    var shown = new HashSet<WorkloadVerdict>();
    for (var each : gravestFirst) {
      room -= table(List.of(each)).markdown().length() - headings;
      if (room < 0) {
        break;
      }
      shown.add(each);
    }
    return shown;
  }

  private String csv() {
    var table =
        new Table(
            "MEMBER",
            "SET",
            "NAMESPACE",
            "KIND",
            "NAME",
            "JUDGED AS",
            "EFFECT",
            "NEW",
            "DEPENDS ON REQUESTER",
            "POLICY",
            "MESSAGE");
    for (var group : impact.groups()) {
      for (var member : names(group.members())) {
        for (var each : group.findings()) {
          var workload = each.workload();
          var verdict = each.verdict();
          table.row(
              member,
              group.set().name(),
              workload.namespace(),
              workload.kind(),
              workload.name(),
              each.judgedAs(),
              verdict.effect(),
              verdict.isNew(),
              verdict.dependsOnRequester(),
              verdict.policy(),
              verdict.message());
        }
      }
    }
    impact
        .undecided()
        .forEach(
            (each, members) ->
                names(members)
                    .forEach(
                        member ->
                            table.row(
                                member,
                                "",
                                "",
                                "",
                                "",
                                "",
                                "undecided",
                                "",
                                "",
                                "",
                                each.message())));
    return table.csv();
  }

  private JsonNode tree() {
    var tree = PlanTree.of(plan);
    tree.put("complete", tree.path("complete").asBoolean() && impact.isComplete());
    var node =
        tree.putObject("impact")
            .put("newlyDenies", impact.newlyDenies())
            .put("complete", impact.isComplete())
            .put("objects", impact.objects())
            .put("distinct", impact.distinct());
    var findings = node.putArray("findings");
    for (var group : impact.groups()) {
      var members = Json.object().putArray("members");
      names(group.members()).forEach(members::add);
      group.findings().forEach(each -> findings.add(tree(each).set("members", members)));
    }
    var undecided = node.putArray("undecided");
    impact
        .undecided()
        .forEach(
            (each, members) -> {
              var entry =
                  undecided
                      .addObject()
                      .put("severity", Words.pascalCase(each.severity()))
                      .put("message", each.message());
              names(members).forEach(entry.putArray("members")::add);
            });
    return tree;
  }

  private static ObjectNode tree(WorkloadVerdict finding) {
    var verdict = finding.verdict();
    var node = Json.object().put("set", verdict.set().toString());
    node.set("workload", RbacTrees.key(finding.workload()));
    return node.put("judgedAs", finding.judgedAs())
        .put("effect", verdict.effect().toString())
        .put("new", verdict.isNew())
        .put("dependsOnRequester", verdict.dependsOnRequester())
        .put("policy", verdict.policy())
        .put("message", verdict.message());
  }

  private static Table table(List<WorkloadVerdict> findings) {
    var table = new Table(COLUMNS);
    for (var each : findings) {
      var workload = each.workload();
      var verdict = each.verdict();
      var part = each.judgedAs().equals(workload.kind().kind()) ? "" : " (" + each.judgedAs() + ")";
      var effect =
          (verdict.isNew() ? "" : "already ")
              + verdict.effect()
              + (verdict.dependsOnRequester() ? "?" : "");
      var style = each.isNewDenial() ? Style.BAD : verdict.isNew() ? Style.BUSY : Style.FAINT;
      table.row(
          workload.namespace(),
          workload.kind() + "/" + workload.name() + part,
          new Table.Cell(effect, style),
          verdict.policy(),
          verdict.message());
    }
    return table;
  }

  private String summary() {
    var counts = new ArrayList<String>();
    for (var effect : Effect.values()) {
      long count = impact.workloads(each -> each.isNew() && each.effect() == effect);
      if (count > 0 || effect == Effect.DENIED) {
        counts.add(count + " newly " + effect);
      }
    }
    long already = impact.workloads(each -> !each.isNew() && each.effect() == Effect.DENIED);
    if (already > 0) {
      counts.add(already + " already denied");
    }
    var found =
        impact.sets().isEmpty()
            ? "Impact: no AdmissionPolicySet changes a member."
            : "Impact: %s. %s replayed, %d distinct."
                .formatted(
                    String.join(", ", counts),
                    Words.count(impact.objects(), "object"),
                    impact.distinct());
    return found + (impact.isComplete() ? "" : " A new denial may be among what is undecided.");
  }

  private String heading(Impact.Group group) {
    return "Impact of " + group.set() + " on " + String.join(", ", names(group.members()));
  }

  private String line(Undecided undecided, List<MemberId> members) {
    return "Undecided on " + Words.few(names(members)) + ": " + undecided.message();
  }

  private List<String> names(List<MemberId> members) {
    return members.stream().map(plan::nameOf).toList();
  }
}
