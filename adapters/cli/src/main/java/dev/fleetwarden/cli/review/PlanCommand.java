package dev.fleetwarden.cli.review;

import dev.fleetwarden.api.catalog.FileKinds;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.application.review.Change;
import dev.fleetwarden.application.review.PlanChange;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.cli.Cli;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.delivery.Intent;
import dev.fleetwarden.domain.delivery.PolicyId;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fleetwarden plan}. */
@Command(
    name = "plan",
    description = "Show what apply would change on each member, and who gains or loses access.")
public final class PlanCommand implements Callable<Integer> {
  private static final int CHANGES_FOUND = 3;

  private final Terminal terminal;
  private final PlanChange planner;
  private final InstantSource clock;

  @Mixin private final ChangeOptions options = new ChangeOptions();

  @Option(
      names = "--dry-run",
      paramLabel = "WHERE",
      description =
          "server (the default) asks whether each write would be accepted; client only reads.")
  private String dryRun = "server";

  @Option(names = "--exit-code", description = "Exit with 3 if anything would change.")
  private boolean exitCode;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text, markdown, json or yaml.")
  private String format = "text";

  public PlanCommand(Terminal terminal, PlanChange planner, InstantSource clock) {
    this.terminal = terminal;
    this.planner = planner;
    this.clock = clock;
  }

  @Override
  public Integer call() {
    var output = Output.among(format, Output.TEXT, Output.MARKDOWN, Output.JSON, Output.YAML);
    if (!Set.of("server", "client").contains(dryRun)) {
      throw UserError.badInput("--dry-run must be server or client, not \"" + dryRun + "\"");
    }
    var report = options.fleet().isDirect() ? withoutHub() : withHub();
    if (output.isTree()) {
      terminal.results(output.of(PlanTree.of(report)));
    } else if (output == Output.MARKDOWN) {
      terminal.results(PlanMarkdown.of(report));
    } else {
      PlanText.print(report, terminal);
    }
    if (!report.finished()) {
      throw UserError.failed(options.timedOut());
    }
    return !report.isFine()
        ? Cli.FAILED
        : exitCode && report.forecast().hasChanges() ? CHANGES_FOUND : Cli.DONE;
  }

  private PlanReport withoutHub() {
    var change = options.direct(terminal);
    return report(change, _ -> true, Cautions.unwatchedTimes(change.intents(), clock.instant()));
  }

  /** The hub's other policies take part, for a member's new labels bear on them too. */
  private PlanReport withHub() {
    var documents = options.documents(terminal);
    Change change;
    try (var hub = options.fleet().hub(terminal)) {
      var edits = documents.stream().map(document -> new HubEdit(hub, document));
      change =
          hub.after(edits.map(edit -> asksServers() ? edit.rehearse() : edit.guess()).toList());
    }
    var unplanned =
        documents.stream()
            .filter(
                each ->
                    !(FileKinds.isPolicy(each.resource())
                        || each.resource() instanceof MemberCluster))
            .map(each -> each.document())
            .toList();
    var cautions =
        unplanned.isEmpty()
            ? List.<String>of()
            : List.of("the effects of these are not shown: " + FileOptions.tally(unplanned));
    var stated =
        ChangeOptions.intents(documents).stream().map(Intent::id).collect(Collectors.toSet());
    boolean relabels =
        documents.stream().anyMatch(each -> each.resource() instanceof MemberCluster);
    return report(change, policy -> relabels || stated.contains(policy), cautions);
  }

  private PlanReport report(Change change, Predicate<PolicyId> ofInterest, List<String> cautions) {
    var result = planner.run(change, asksServers(), options.timeout());
    var verdicts =
        result.run().outcomes().stream()
            .map(Verdict::of)
            .filter(
                verdict ->
                    ofInterest.test(verdict.object())
                        || result.writers().contains(verdict.object()))
            .toList();
    var notes =
        Stream.of(
                cautions,
                Cautions.laterGrants(
                    change.intents().stream()
                        .filter(intent -> ofInterest.test(intent.id()))
                        .toList(),
                    clock.instant()),
                Cautions.duplicates(result.run()),
                result.forecast().caveats())
            .flatMap(List::stream)
            .toList();
    return new PlanReport(result.forecast(), verdicts, notes, result.run().finished());
  }

  private boolean asksServers() {
    return dryRun.equals("server");
  }
}
