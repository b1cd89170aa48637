package dev.fleetwarden.cli.review.apply;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.application.review.ApplyDirect;
import dev.fleetwarden.application.review.ApplyToHub;
import dev.fleetwarden.application.review.AwaitApplied;
import dev.fleetwarden.application.review.ObjectResult;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.cli.Cli;
import dev.fleetwarden.cli.Output;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.review.input.ChangeOptions;
import dev.fleetwarden.cli.review.input.HubDocuments;
import dev.fleetwarden.cli.review.input.HubStatusWatch;
import dev.fleetwarden.cli.review.output.MemberProgress;
import dev.fleetwarden.cli.review.output.ObjectResults;
import dev.fleetwarden.kubeclient.resource.Json;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fleetwarden apply}. */
@Command(
    name = "apply",
    description = "Apply files to the hub and wait, or with --direct to the members themselves.")
public final class ApplyCommand implements Callable<Integer> {
  private final Terminal terminal;
  private final ApplyDirect direct;
  private final InstantSource clock;

  @Mixin private final ChangeOptions options = new ChangeOptions();

  @Option(
      names = "--wait",
      arity = "0..1",
      paramLabel = "BOOL",
      fallbackValue = "true",
      description = "false: return once the hub has stored the objects.")
  private boolean waits = true;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text, json or yaml.")
  private String format = "text";

  public ApplyCommand(Terminal terminal, ApplyDirect direct, InstantSource clock) {
    this.terminal = terminal;
    this.direct = direct;
    this.clock = clock;
  }

  @Override
  public Integer call() {
    var output = Output.among(format, Output.TEXT, Output.JSON, Output.YAML);
    var ending = options.fleet().isDirect() ? toMembers() : toHub();
    if (output.isTree()) {
      var tree = Json.object().put("finished", ending.finished());
      terminal.results(
          output.of(tree.<JsonNode>set("objects", ObjectResults.json(ending.objects()))));
    } else {
      ObjectResults.print(ending.objects(), terminal);
    }
    if (!ending.finished()) {
      throw UserError.failed(options.timedOut());
    }
    return ending.objects().stream().allMatch(ObjectResult::isFine) ? Cli.DONE : Cli.FAILED;
  }

  private AwaitApplied.Result toMembers() {
    if (!waits) {
      throw UserError.badInput(
          "--wait=false needs a hub: with --direct, this command does the work");
    }
    var change = options.direct(terminal, options.load(terminal));
    ApplyWarnings.unwatchedTimes(change.intents(), clock.instant()).forEach(terminal::warning);
    var progress = new MemberProgress(terminal);
    var run = direct.run(change, options.timeout(), progress);
    progress.finish(run);
    ApplyWarnings.duplicates(run).forEach(terminal::warning);
    return new AwaitApplied.Result(
        run.outcomes().stream().map(ObjectResult::of).toList(), run.finished());
  }

  private AwaitApplied.Result toHub() {
    var documents = options.selected(options.load(terminal));
    try (var hub = options.fleet().hub(terminal)) {
      var store = new HubDocuments(hub, documents);
      var edits = new ApplyToHub(store).run(store.files(), clock, terminal::note);
      if (!waits) {
        return new AwaitApplied.Result(List.of(), true);
      }
      try (var statuses = new HubStatusWatch(hub, documents)) {
        return new AwaitApplied(statuses, clock, terminal::note)
            .run(edits, ChangeOptions.intents(documents), options.timeout());
      }
    }
  }
}
