package dev.fleetwarden.bootstrap;

import dev.fleetwarden.api.catalog.Kinds;
import dev.fleetwarden.cli.Cli;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.fleet.StatusCommand;
import dev.fleetwarden.cli.review.CompletionCommand;
import dev.fleetwarden.cli.run.RunCommand;
import dev.fleetwarden.hub.fleet.MirroredFleetView;
import java.util.LinkedHashMap;
import java.util.function.Supplier;

/**
 * Every command, with its adapters. Only the operator is large enough to be worth Guice's start.
 */
public final class Commands {
  private Commands() {}

  public static Cli cli(Terminal terminal) {
    var commands = new LinkedHashMap<String, Supplier<Object>>();
    // In the order of the help.
    commands.put("run", () -> new RunCommand(terminal, Operator::start));
    commands.put(
        "status",
        () ->
            new StatusCommand(
                terminal, mirrors -> new MirroredFleetView(mirrors, Kinds.SUMMARIZED)));
    ReviewCommands.addTo(commands, terminal);
    commands.put("completion", () -> new CompletionCommand(terminal, () -> cli(terminal).tree()));
    return new Cli(terminal, commands);
  }
}
