package dev.fleetwarden.kubeserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.application.runtime.UserError;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** A server that cannot outlive this JVM, however the JVM ends. */
final class ChildProcess implements AutoCloseable {
  // Shutdown hooks do not run in a killed JVM, but its pipes always close. So a shell stands
  // between us and the server, and kills the server when its own standard input ends.
  private static final String GUARD =
      """
      trap '' INT TERM HUP
      exec 3<&0
      "$@" </dev/null 3<&- &
      server=$!
      { read -r _ <&3; kill -KILL "$server"; } &
      guard=$!
      wait "$server"
      status=$?
      kill -KILL "$guard" 2>/dev/null
      wait "$guard" 2>/dev/null
      exit "$status"
      """;
  private static final Duration START_LIMIT = Duration.ofMinutes(3);
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Pattern COMPLAINT = Pattern.compile("(?i)^error:|^[EF]\\d{4} |fatal|panic");

  private final String name;
  private final Path log;
  private final Process shell;

  private ChildProcess(String name, Path log, Process shell) {
    this.name = name;
    this.log = log;
    this.shell = shell;
  }

  static ChildProcess start(Path program, List<String> flags, Path directory) {
    var name = program.getFileName().toString();
    var log = directory.resolve(name + ".log");
    var command = new ArrayList<>(List.of("/bin/sh", "-c", GUARD, name, program.toString()));
    command.addAll(flags);
    var builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.to(log.toFile()));
    // ETCD_* and proxy variables would reconfigure the servers behind our back.
    builder.environment().keySet().retainAll(Set.of("GOMAXPROCS"));
    builder.environment().put("GOGC", "400");
    try {
      return new ChildProcess(name, log, builder.start());
    } catch (IOException e) {
      throw UserError.failed(name + " cannot be started: " + e.getMessage(), e);
    }
  }

  /** Waits for the condition, and fails with the server's last words if it exits first. */
  void awaitUntil(BooleanSupplier ready) {
    long deadline = System.nanoTime() + START_LIMIT.toNanos();
    try {
      while (!ready.getAsBoolean()) {
        if (shell.waitFor(POLL)) {
          throw UserError.failed(name + " exited: " + lastWords());
        }
        if (System.nanoTime() - deadline > 0) {
          throw UserError.failed(name + " did not become ready: " + lastWords());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw UserError.failed("Interrupted while " + name + " was starting", e);
    }
  }

  boolean isAlive() {
    return shell.isAlive();
  }

  @Override
  public void close() {
    try {
      shell.getOutputStream().close();
    } catch (IOException e) {
      shell.descendants().forEach(ProcessHandle::destroyForcibly);
    }
    shell.onExit().join();
  }

  private String lastWords() {
    try {
      var lines = new String(Files.readAllBytes(log), UTF_8).lines().toList().reversed();
      return lines.stream()
          .filter(COMPLAINT.asPredicate())
          .findFirst()
          .or(() -> lines.stream().filter(line -> !line.isBlank()).findFirst())
          .orElse("it printed nothing");
    } catch (IOException e) {
      return "its log cannot be read";
    }
  }
}
