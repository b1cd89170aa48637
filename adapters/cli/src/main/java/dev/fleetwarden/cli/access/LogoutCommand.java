package dev.fleetwarden.cli.access;

import dev.fleetwarden.cli.Cli;
import dev.fleetwarden.cli.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code fleetwarden logout}. */
@Command(name = "logout", description = "End the sign-in that login made. The contexts stay.")
public final class LogoutCommand implements Callable<Integer> {
  private final Terminal terminal;
  private final RemoteHubs hubs;

  @Mixin private final HubAddress hub = new HubAddress();

  public LogoutCommand(Terminal terminal, RemoteHubs hubs) {
    this.terminal = terminal;
    this.hubs = hubs;
  }

  @Override
  public Integer call() {
    var saved = SavedSignIn.read(hub.file(terminal));
    if (saved.isEmpty()) {
      terminal.err().println("You are not signed in to " + hub.url() + ".");
      return Cli.DONE;
    }
    // The file goes last: while the hub cannot be reached, it is the only way to try again.
    try (var remote = hub.connect(hubs, saved.get().authority(), terminal)) {
      remote.revoke(saved.get().token());
    }
    SecretFiles.delete(hub.file(terminal));
    terminal.err().println("Signed out of " + hub.url() + ".");
    return Cli.DONE;
  }
}
