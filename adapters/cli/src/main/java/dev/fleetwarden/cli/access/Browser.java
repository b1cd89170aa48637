package dev.fleetwarden.cli.access;

import dev.fleetwarden.cli.Terminal;
import java.io.IOException;
import java.net.URI;

/** Sends a person to a page. The address is always printed, as a browser may not start. */
final class Browser {
  private Browser() {}

  static void open(URI page, Terminal terminal) {
    terminal
        .err()
        .println("Sign in at this address, in a browser on this computer:\n\n  " + page + "\n");
    var environment = terminal.environment();
    var program = environment.getOrDefault("BROWSER", "");
    if (program.isEmpty() && System.getProperty("os.name").startsWith("Mac")) {
      program = "open";
    } else if (program.isEmpty()
        && (environment.containsKey("DISPLAY") || environment.containsKey("WAYLAND_DISPLAY"))) {
      program = "xdg-open";
    }
    if (program.isEmpty()) {
      terminal.err().println("With no browser here, run login with --username or --token-stdin.");
      return;
    }
    try {
      new ProcessBuilder(program, page.toString())
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .redirectError(ProcessBuilder.Redirect.DISCARD)
          .start();
    } catch (IOException _) {
      terminal.complain("cannot start " + program + "; open the address yourself");
    }
  }
}
