package dev.fleetwarden.cli.certificate;

import dev.fleetwarden.cli.Cli;
import dev.fleetwarden.cli.LongRunning;
import dev.fleetwarden.cli.run.RunningOperator;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code fleetwarden agent}. */
@Command(
    name = "agent",
    description = "Rotate karmada-agent's certificate from inside its cluster, with no CRDs.")
public final class AgentCommand implements LongRunning {
  private final Function<AgentOptions, RunningOperator> launcher;

  @Mixin private final AgentOptions options = new AgentOptions();

  public AgentCommand(Function<AgentOptions, RunningOperator> launcher) {
    this.launcher = launcher;
  }

  @Override
  public Integer call() {
    try (var agent = launcher.apply(options)) {
      agent.await();
    } catch (InterruptedException _) {
      // A signal is the usual way to end.
    }
    return Cli.DONE;
  }
}
