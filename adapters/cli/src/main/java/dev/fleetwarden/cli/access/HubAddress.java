package dev.fleetwarden.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.application.access.signin.RemoteHub;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.kubeclient.config.GatewayContexts;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The hub that a command signs in to, and where its token is kept. */
final class HubAddress {
  @Parameters(paramLabel = "URL", description = "The hub's public address.")
  private String url = "";

  @Option(
      names = "--token-dir",
      paramLabel = "DIR",
      description = "Where tokens are kept (default: ~/.kube/fleetwarden).")
  private @Nullable Path folder;

  static HubAddress of(String url, @Nullable Path folder) {
    var address = new HubAddress();
    address.url = url;
    address.folder = folder;
    return address;
  }

  /** Takes the address as people have it: bare, or copied from the console or a kubeconfig. */
  PublicUrl url() {
    var origin = url.strip().replaceFirst("(?<!/)/(console|clusters)([/?].*)?$", "");
    return SignInOptions.parse("URL", origin.contains("://") ? origin : "https://" + origin);
  }

  Path folder(Terminal terminal) {
    return (folder != null ? folder : kubeFolder(terminal).resolve("fleetwarden")).toAbsolutePath();
  }

  Path file(Terminal terminal) {
    return folder(terminal).resolve(URLEncoder.encode(url().hostAndPort(), UTF_8) + ".json");
  }

  RemoteHub connect(RemoteHubs hubs, Optional<String> authority, Terminal terminal) {
    return hubs.open(url(), GatewayContexts.endpoint(url(), authority, terminal.environment()));
  }

  static Path kubeFolder(Terminal terminal) {
    var home = terminal.environment().getOrDefault("HOME", "");
    if (home.isEmpty()) {
      throw UserError.badInput("HOME is not set: pass --token-dir and --kubeconfig");
    }
    return Path.of(home, ".kube");
  }
}
