package dev.fleetwarden.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.testkit.Command;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The command line, within the test's process. It sees only the environment that it is given. */
public final class TestCli {
  private TestCli() {}

  public static Command.Result run(String... arguments) {
    return run(Map.of(), "", arguments);
  }

  public static Command.Result run(
      Map<String, String> environment, String input, String... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    int code = Commands.cli(terminal(environment, input, out, err)).execute(arguments);
    return new Command.Result(code, out.toString(), err.toString());
  }

  public static Terminal terminal(
      Map<String, String> environment, String input, Writer out, Writer err) {
    var all = new HashMap<>(environment);
    all.putIfAbsent("KUBECONFIG", "target/no-kubeconfig");
    return new Terminal(
        new ByteArrayInputStream(input.getBytes(UTF_8)),
        new PrintWriter(out, true),
        new PrintWriter(err, true),
        all,
        false);
  }

  /** The same program as a process of its own, for signals. The caller ends it. */
  public static ProcessBuilder process(List<String> arguments) {
    var command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx512m",
                "-XX:MetaspaceSize=256m",
                "-XX:SweeperThreshold=60",
                // This JVM has verified the same classes.
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Dguice_bytecode_gen_option=DISABLED",
                "-Dfleetwarden.home=" + System.getProperty("fleetwarden.checkout"),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(arguments);
    return new ProcessBuilder(command);
  }
}
