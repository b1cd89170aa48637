package dev.fleetwarden.cli.access;

import dev.fleetwarden.application.access.signin.SignOut;
import dev.fleetwarden.cli.Cli;
import dev.fleetwarden.cli.ClusterOptions;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fleetwarden sign-out}. */
@Command(
    name = "sign-out",
    description = "End all of a user's sign-ins, with the watches and shells that they have open.")
public final class SignOutCommand implements Callable<Integer> {
  private final Terminal terminal;
  private final BiFunction<KubeConnection, String, SignOut> signOuts;

  @Mixin private final ClusterOptions hub = new ClusterOptions();

  @Parameters(paramLabel = "USER", description = "As members know the user, with any OIDC prefix.")
  private String user = "";

  @Option(
      names = "--system-namespace",
      paramLabel = "NAME",
      description = "Where the operator keeps sign-ins (default: fleetwarden-system).")
  private FleetName namespace = new FleetName("fleetwarden-system");

  /** {@code signOuts} takes the hub and its system namespace. */
  public SignOutCommand(Terminal terminal, BiFunction<KubeConnection, String, SignOut> signOuts) {
    this.terminal = terminal;
    this.signOuts = signOuts;
  }

  @Override
  public Integer call() {
    try (var connection = KubeConnection.open(hub.access(terminal))) {
      int ended = signOuts.apply(connection, namespace.value()).everywhere(user);
      terminal.result(
          Terminal.Style.PLAIN,
          ended > 0
              ? "Ended " + Words.count(ended, "sign-in") + " of " + user + "."
              : "%s has no sign-in in the namespace %s of %s."
                  .formatted(user, namespace, connection.access().server()));
      return Cli.DONE;
    }
  }
}
