package dev.fleetwarden.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.application.cluster.Endpoint;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.kubeclient.config.GatewayContexts;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** For a command that acts as the person who has run {@code login}. */
public final class SignedInOptions {
  private static final String SUFFIX = ".json";

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The hub's public address (default: the one that you are signed in to).")
  private @Nullable String url;

  @Option(
      names = "--token-dir",
      paramLabel = "DIR",
      description = "Where login keeps tokens (default: ~/.kube/fleetwarden).")
  private @Nullable Path folder;

  /** Makes a client of a hub, for the owner of a token. */
  @FunctionalInterface
  public interface Client<T> {
    T open(PublicUrl hub, Endpoint endpoint, BearerToken token);
  }

  public <T> T connect(Client<T> client, Terminal terminal) {
    var address = HubAddress.of(url != null ? url : onlyHub(terminal), folder);
    var hub = address.url();
    var saved =
        SavedSignIn.read(address.file(terminal))
            .orElseThrow(
                () -> UserError.failed("you are signed out: run fleetwarden login " + hub));
    var endpoint = GatewayContexts.endpoint(hub, saved.authority(), terminal.environment());
    return client.open(hub, endpoint, saved.token());
  }

  private String onlyHub(Terminal terminal) {
    var tokens = HubAddress.of("", folder).folder(terminal);
    var hubs = new TreeMap<String, SavedSignIn>();
    try (var files = Files.newDirectoryStream(tokens, "*" + SUFFIX)) {
      for (var file : files) {
        var name = file.getFileName().toString();
        var host = name.substring(0, name.length() - SUFFIX.length());
        SavedSignIn.read(file).ifPresent(saved -> hubs.put(URLDecoder.decode(host, UTF_8), saved));
      }
    } catch (NoSuchFileException _) {
      // Nobody has signed in yet.
    } catch (IOException e) {
      throw UserError.failed("cannot read the tokens in " + tokens, e);
    }
    if (hubs.isEmpty()) {
      throw UserError.failed("you are signed out: run fleetwarden login with the hub's address");
    }
    // An expired sign-in counts too: its lapse must not send a command to another hub.
    if (hubs.size() > 1) {
      throw UserError.badInput("say with --url which hub is meant: " + Words.few(hubs.keySet()));
    }
    return hubs.firstKey();
  }
}
