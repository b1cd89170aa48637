package dev.fleetwarden.bootstrap.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.application.cluster.Endpoint;
import dev.fleetwarden.bootstrap.Commands;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.cli.Cli;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.kubeclient.config.KubeconfigText;
import dev.fleetwarden.web.site.PublicServer;
import dev.fleetwarden.web.site.ServingCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Runs the commands whose start should be quick, and then the operator, so that the JVM sees which
 * classes they load and which methods get hot. They talk to a stand-in on loopback and nothing
 * else.
 */
public final class Training {
  private static final int ROUNDS = 12;

  private Training() {}

  /**
   * Takes the folder of the sandbox's examples, an empty one to work in, and what the cache is for:
   * {@code operator} or {@code commands}.
   */
  public static void main(String[] arguments) throws IOException {
    var system = Terminal.system();
    // With no environment, the user's kubeconfig and proxy play no part.
    var terminal = new Terminal(system.in(), system.out(), system.err(), Map.of(), false);
    int rounds = arguments[2].equals("operator") ? ROUNDS : 0;
    System.exit(run(terminal, Path.of(arguments[0]), Path.of(arguments[1]), rounds));
  }

  /** The worst of the commands' exit codes. */
  static int run(Terminal terminal, Path examples, Path folder, int rounds) throws IOException {
    var site = LoopbackSite.create(folder, 0, List.of());
    var standIn = new FakeApiServer();
    try (var server =
            new PublicServer(
                new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0),
                new ServingCertificate(site.certificate(), site.key()),
                List.of(standIn),
                () -> true);
        standIn) {
      server.start();
      var authority = Optional.of(Files.readString(site.authority()));
      var user =
          KubeconfigText.certificate(
              Files.readString(site.certificate()), Files.readString(site.key()));
      UnaryOperator<String> kubeconfigs =
          name -> {
            var url = "https://127.0.0.1:" + server.port() + standIn.addCluster(name);
            return new String(
                KubeconfigText.create("it", new Endpoint(url, authority), user), UTF_8);
          };
      var kubeconfig = Files.writeString(folder.resolve("kubeconfig"), kubeconfigs.apply("direct"));
      var catalog = "--filename=" + examples.resolve("platform-access.yaml");
      var access = "--kubeconfig=" + kubeconfig;
      int worst = Cli.DONE;
      for (var command :
          new String[][] {
            {"--help"},
            {"validate", "--filename=" + examples},
            {"plan", "--direct", access, catalog, "--timeout=20s"},
            {"apply", "--direct", access, catalog, "--timeout=20s"}
          }) {
        worst = Math.max(worst, Commands.cli(terminal).execute(command));
      }
      if (rounds > 0) {
        var hub = Files.writeString(folder.resolve("hub"), kubeconfigs.apply(FleetTraining.HUB));
        new FleetTraining(standIn, kubeconfigs).run(terminal, hub, rounds);
      }
      return worst;
    }
  }
}
