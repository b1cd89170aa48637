package dev.fleetwarden.bootstrap.training;

import dev.fleetwarden.bootstrap.Commands;
import dev.fleetwarden.bootstrap.LoopbackSite;
import dev.fleetwarden.cli.Cli;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.web.site.PublicServer;
import dev.fleetwarden.web.site.ServingCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Runs the commands whose start should be quick, so that the JVM sees which classes they load. Most
 * of those are TLS and HTTP/2, so it delivers to a stand-in on loopback, and calls nothing else.
 */
public final class Training {
  private Training() {}

  /** Takes the folder of the sandbox's examples, and an empty one to work in. */
  public static void main(String[] arguments) throws IOException {
    var system = Terminal.system();
    // With no environment, the user's kubeconfig and proxy play no part.
    var terminal = new Terminal(system.in(), system.out(), system.err(), Map.of(), false);
    System.exit(run(terminal, Path.of(arguments[0]), Path.of(arguments[1])));
  }

  /** The worst of the commands' exit codes. */
  static int run(Terminal terminal, Path examples, Path folder) throws IOException {
    var site = LoopbackSite.create(folder, 0, List.of());
    try (var server =
        new PublicServer(
            new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0),
            new ServingCertificate(site.certificate(), site.key()),
            List.of(new BlankCluster()),
            () -> true)) {
      server.start();
      var kubeconfig = Files.writeString(folder.resolve("kubeconfig"), kubeconfig(server.port()));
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
      return worst;
    }
  }

  private static String kubeconfig(int port) {
    return """
    current-context: blank
    contexts: [{name: blank, context: {cluster: blank, user: blank}}]
    clusters: [{name: blank, cluster: {server: "https://127.0.0.1:%s", certificate-authority: ca.crt}}]
    users: [{name: blank, user: {client-certificate: tls.crt, client-key: tls.key}}]
    """
        .formatted(port);
  }
}
