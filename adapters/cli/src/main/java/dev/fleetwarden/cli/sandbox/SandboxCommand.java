package dev.fleetwarden.cli.sandbox;

import static java.util.Objects.requireNonNullElseGet;

import dev.fleetwarden.api.files.ManifestFiles;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.cli.Cli;
import dev.fleetwarden.cli.LongRunning;
import dev.fleetwarden.cli.Terminal;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code fleetwarden sandbox}. */
@Command(
    name = "sandbox",
    description = "Start a hub and members on this machine, run the operator, and apply a fleet.")
public final class SandboxCommand implements LongRunning {
  private static final int MOST_MEMBERS = 20;

  private final Terminal terminal;
  private final SandboxParts parts;

  @Option(
      names = "--members",
      paramLabel = "N",
      description = "How many members to start (default: 3). Each takes about 400 MB.")
  private int members = 3;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where the kubeconfigs and the log go (default: ~/.cache/fleetwarden/sandbox).")
  private @Nullable Path directory;

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "PATH",
      description =
          "A file, a folder or - to apply in the namespace fleet (default: examples/sandbox).")
  private List<String> files = new ArrayList<>();

  @Option(
      names = "--once",
      description = "Stop when all is Ready; exit with 1 if it does not get there.")
  private boolean once;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long the members, and then the policies, may take (default: 5m).")
  private Duration timeout = Duration.ofMinutes(5);

  @Option(
      names = "--rosa",
      description = "Add a ROSA cluster on a simulated OCM and AWS. It needs no account.")
  private boolean rosa;

  public SandboxCommand(Terminal terminal, SandboxParts parts) {
    this.terminal = terminal;
    this.parts = parts;
  }

  @Override
  public Integer call() throws InterruptedException {
    if (members < 0 || members > MOST_MEMBERS) {
      throw UserError.badInput("--members: " + members + " is not between 0 and " + MOST_MEMBERS);
    }
    var home = Path.of(System.getProperty("fleetwarden.home", "")).toAbsolutePath();
    var examples = home.resolve("examples");
    var documents =
        new ArrayList<>(
            ManifestFiles.read(
                files.isEmpty() ? List.of(examples.resolve("sandbox").toString()) : files,
                false,
                terminal.in()));
    if (rosa && documents.stream().noneMatch(SandboxContent::isRosa)) {
      documents.addAll(ManifestFiles.read(examples.resolve("rosa")));
    }
    var content = new SandboxContent(documents, members, rosa);
    if (files.isEmpty()) {
      content.addLeases();
    }
    var features =
        Stream.concat(parts.features().stream(), rosa ? Stream.of(parts.rosa()) : Stream.empty())
            .toList();

    try (var sandbox =
        new Sandbox(terminal, parts, requireNonNullElseGet(directory, this::usualDirectory))) {
      try {
        boolean ready = sandbox.start(content, features, timeout);
        if (once) {
          return ready ? Cli.DONE : Cli.FAILED;
        }
        sandbox.suggest(home, files.isEmpty());
        sandbox.follow();
      } catch (InterruptedException | UserError | KubernetesClientException e) {
        // A signal also fails whatever call was under way.
        if (!(e instanceof InterruptedException) && !Thread.interrupted()) {
          throw e;
        }
        if (once) {
          throw new InterruptedException();
        }
      }
      return Cli.DONE;
    }
  }

  private Path usualDirectory() {
    var environment = terminal.environment();
    var cache = environment.getOrDefault("XDG_CACHE_HOME", "");
    var home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    return (cache.isEmpty() ? Path.of(home, ".cache") : Path.of(cache))
        .resolve("fleetwarden", "sandbox");
  }
}
