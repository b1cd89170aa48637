package dev.fleetwarden.bootstrap.logging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.run.LogOptions;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.testkit.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class LoggingTest {
  @Test
  void whoeverPrintsEachLineOfAJsonLogIsJson() throws IOException {
    var java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var result =
        Command.run(
            List.of(
                java,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Noisy.class.getName()),
            "");

    var events = new ArrayList<String>();
    for (var line : result.err().lines().toList()) {
      var event = Json.MAPPER.readTree(line);
      events.add(
          Stream.of("level", "logger", "message")
              .map(field -> event.path(field).asText())
              .collect(Collectors.joining(" ")));
    }
    assertThat(events)
        .containsExactly(
            "WARN okhttp3.OkHttpClient leaked 2",
            "WARN jdk through System.Logger",
            "ERROR uncaught The thread doomed failed",
            "ERROR stderr zoë {} printed",
            "ERROR stderr fleetwarden: last words");
    assertThat(result.err()).contains("IllegalStateException: defect");
  }

  /** It changes what its whole JVM prints, and so has one of its own. */
  static final class Noisy {
    public static void main(String[] arguments) throws InterruptedException {
      var terminal = Terminal.system();
      Logging.configure(CommandLine.populateCommand(new LogOptions(), "--log-format=JSON"));
      var library = java.util.logging.Logger.getLogger("okhttp3.OkHttpClient");
      library.log(java.util.logging.Level.WARNING, "leaked {0}", 2);
      library.info("below the level for libraries");
      System.getLogger("jdk").log(System.Logger.Level.WARNING, "through System.Logger");
      Thread.ofVirtual()
          .name("doomed")
          .start(
              () -> {
                throw new IllegalStateException("defect");
              })
          .join();
      System.err.println("zoë {} printed");
      terminal.complain("last words");
    }
  }
}
