package dev.fleetwarden.bootstrap;

import dev.fleetwarden.cli.Terminal;

/** The program. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(Commands.cli(Terminal.system()).execute(arguments));
  }
}
