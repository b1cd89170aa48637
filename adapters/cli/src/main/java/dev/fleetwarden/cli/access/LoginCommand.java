package dev.fleetwarden.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.application.access.signin.RemoteHub;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.cli.Cli;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.kubeclient.config.GatewayContexts;
import dev.fleetwarden.kubeclient.resource.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fleetwarden login}. */
@Command(
    name = "login",
    description = "Sign in to a hub, and write a context for each member that you may use.")
public final class LoginCommand implements Callable<Integer> {
  private final Terminal terminal;
  private final RemoteHubs hubs;

  @Mixin private final HubAddress hub = new HubAddress();

  @Option(
      names = {"-u", "--username"},
      paramLabel = "USER",
      description = "Sign in with a password, and not through a browser.")
  private @Nullable String user;

  @Option(names = "--password-stdin", description = "Read the password from standard input.")
  private boolean passwordOnStdin;

  @Option(
      names = "--token-stdin",
      description = "Read a token, from URL/oauth/token/request, from standard input.")
  private boolean tokenOnStdin;

  @Option(
      names = "--certificate-authority",
      paramLabel = "FILE",
      description = "What signs the hub's certificate; remembered (default: the system's roots).")
  private @Nullable Path authorityFile;

  @Option(
      names = "--use",
      paramLabel = "[FLEET/]MEMBER",
      description = "Make this member's context the current one.")
  private @Nullable String use;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The file to edit (default: the first of KUBECONFIG, then ~/.kube/config).")
  private @Nullable Path kubeconfig;

  public LoginCommand(Terminal terminal, RemoteHubs hubs) {
    this.terminal = terminal;
    this.hubs = hubs;
  }

  @Override
  public Integer call() {
    if (tokenOnStdin && user != null) {
      throw UserError.badInput("--token-stdin and --username exclude each other");
    }
    if (passwordOnStdin && user == null) {
      throw UserError.badInput("--password-stdin needs --username");
    }
    var target = KubeconfigTarget.choose(kubeconfig, terminal);
    var saved = SavedSignIn.read(hub.file(terminal));
    var authority = givenAuthority().or(() -> saved.flatMap(SavedSignIn::authority));
    boolean byBrowser = user == null && !tokenOnStdin;
    try (var remote = hub.connect(hubs, authority, terminal)) {
      // With a sign-in that still stands, this only brings the contexts up to date.
      var kept = saved.filter(old -> byBrowser && remote.usableMembers(old.token()).isPresent());
      var token = kept.map(SavedSignIn::token).orElseGet(() -> signIn(remote));
      var usableMembers =
          remote
              .usableMembers(token)
              .orElseThrow(() -> UserError.failed("that token has expired, or was signed out"));
      new SavedSignIn(
              token,
              usableMembers.expiresAt(),
              authority,
              kept.map(SavedSignIn::byBrowser).orElse(byBrowser))
          .write(hub.file(terminal));
      saved.map(SavedSignIn::token).filter(old -> !old.equals(token)).ifPresent(remote::revoke);
      var contexts =
          new GatewayContexts(
              hub.url(), servers(usableMembers, authority), authority, execCredential());
      report(
          usableMembers,
          target,
          target.update(contexts, usableMembers, chosen(usableMembers.members())));
      return Cli.DONE;
    }
  }

  private Function<MemberId, String> servers(
      RemoteHub.UsableMembers usable, Optional<String> authority) {
    var own =
        ReachableHosts.among(
            usable.ownAddresses(),
            url -> hubs.open(url, GatewayContexts.endpoint(url, authority, terminal.environment())),
            terminal);
    return member ->
        Optional.ofNullable(own.get(member))
            .map(PublicUrl::origin)
            .orElseGet(() -> hub.url().of(member));
  }

  private Optional<String> givenAuthority() {
    return Optional.ofNullable(authorityFile)
        .map(
            file ->
                SecretFiles.read(file)
                    .orElseThrow(() -> UserError.badInput(file + " does not exist")))
        .map(bytes -> new String(bytes, UTF_8));
  }

  private BearerToken signIn(RemoteHub remote) {
    if (tokenOnStdin) {
      return BearerToken.parse(line().strip())
          .orElseThrow(() -> UserError.badInput("standard input holds no sha256~ token"));
    }
    return user != null
        ? remote.signIn(user, password())
        : remote.signIn(page -> Browser.open(page, terminal));
  }

  private String password() {
    if (passwordOnStdin) {
      return line();
    }
    var console = terminal.interactive() ? System.console() : null;
    var typed = console == null ? null : console.readPassword("Password: ");
    if (typed == null) {
      throw UserError.badInput("cannot ask for the password here: use --password-stdin");
    }
    return new String(typed);
  }

  private String line() {
    try {
      return requireNonNullElse(
          new BufferedReader(new InputStreamReader(terminal.in(), UTF_8)).readLine(), "");
    } catch (IOException e) {
      throw UserError.badInput("cannot read standard input", e);
    }
  }

  private Optional<MemberId> chosen(List<MemberId> members) {
    if (use == null) {
      return Optional.empty();
    }
    var matching =
        members.stream()
            .filter(each -> each.toString().equals(use) || each.name().value().equals(use))
            .toList();
    if (matching.size() != 1) {
      throw UserError.badInput(
          matching.isEmpty()
              ? "--use: you may use no member \"" + use + "\""
              : "--use: say which of " + Words.few(matching));
    }
    return Optional.of(matching.getFirst());
  }

  private ObjectNode execCredential() {
    var launcher =
        Optional.ofNullable(System.getProperty("fleetwarden.home"))
            .map(home -> Path.of(home, "bin", "fleetwarden").toAbsolutePath())
            .filter(Files::isExecutable);
    var user = Json.object();
    user.putObject("exec")
        .put("apiVersion", CredentialCommand.API_VERSION)
        .put("command", launcher.map(Path::toString).orElse("fleetwarden"))
        .put("interactiveMode", "IfAvailable")
        .put("installHint", "Install Fleetwarden, and run: fleetwarden login " + hub.url())
        .putArray("args")
        .add("credential")
        .add(hub.url().origin())
        .add("--token-dir=" + hub.folder(terminal));
    return user;
  }

  private void report(
      RemoteHub.UsableMembers usableMembers,
      KubeconfigTarget target,
      GatewayContexts.Merged merged) {
    var err = terminal.err();
    err.printf(
        "Signed in as %s until %s.%n",
        Terminal.safe(usableMembers.user()),
        usableMembers.expiresAt().truncatedTo(ChronoUnit.SECONDS));
    if (!usableMembers.missed().isEmpty()) {
      terminal.complain(
          Words.few(usableMembers.missed())
              + " did not answer; run this again later to add any that you may use");
    }
    if (!merged.unsafe().isEmpty()) {
      terminal.complain(
          "remove the contexts that oc wrote, as they all reach the member that it used last: "
              + Words.few(merged.unsafe()));
    }
    if (!merged.removed().isEmpty()) {
      err.println(
          "Removed " + Terminal.safe(Words.few(merged.removed())) + ": no longer yours to use.");
    }
    if (merged.contexts().isEmpty()) {
      err.println(
          usableMembers.complete()
              ? "No member grants you anything yet."
              : "No member that answered grants you anything, but not all did.");
      return;
    }
    err.printf(
        "Wrote %s to %s:%n", Words.count(merged.contexts().size(), "context"), target.file());
    merged.contexts().values().forEach(name -> terminal.out().println(Terminal.safe(name)));
  }
}
