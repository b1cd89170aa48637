package dev.fleetwarden.cli.access;

import dev.fleetwarden.application.access.signin.OidcSettings;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.signin.ClaimMapping;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code run} that name an OpenID provider. */
public final class OidcOptions {
  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

  @Option(
      names = "--oidc-issuer-url",
      paramLabel = "URL",
      description =
          "An OpenID provider. It must allow the redirect PUBLIC-URL/oauth2callback/oidc.")
  private @Nullable URI issuer;

  @Option(names = "--oidc-client-id", paramLabel = "ID", description = "This hub's client there.")
  private String clientId = "";

  @Option(
      names = "--oidc-client-secret-file",
      paramLabel = "FILE",
      description = "That client's secret.")
  private @Nullable Path secret;

  @Option(
      names = "--oidc-ca-file",
      paramLabel = "FILE",
      description = "What signs the provider's certificate (default: the system's roots).")
  private @Nullable Path authority;

  @Option(
      names = "--oidc-username-claim",
      paramLabel = "CLAIM",
      description = "The claim that names the user (default: sub).")
  private String userClaim = "sub";

  @Option(
      names = "--oidc-groups-claim",
      paramLabel = "CLAIM",
      description = "The claim that lists the groups (default: groups).")
  private String groupsClaim = "groups";

  @Option(
      names = "--oidc-prefix",
      paramLabel = "TEXT",
      description = "Put before the provider's users and groups; - for none (default: oidc:).")
  private String prefix = "oidc:";

  @Option(
      names = "--oidc-scopes",
      split = ",",
      paramLabel = "SCOPE",
      description =
          "Scopes beside openid (default: those of profile, email, groups and offline_access that the provider has).")
  private List<String> scopes = new ArrayList<>();

  /** Nothing if there is no provider. Refuses flags that do not fit together. */
  public Optional<OidcSettings> settings() {
    if (issuer == null) {
      if (!clientId.isEmpty() || secret != null || authority != null) {
        throw UserError.badInput("the --oidc flags need --oidc-issuer-url");
      }
      return Optional.empty();
    }
    var host = issuer.getHost();
    if (host == null
        || !("https".equals(issuer.getScheme())
            || ("http".equals(issuer.getScheme()) && LOOPBACK.contains(host)))) {
      throw UserError.badInput("--oidc-issuer-url must be an https:// address");
    }
    if (clientId.isBlank() || secret == null) {
      throw UserError.badInput(
          "--oidc-issuer-url needs --oidc-client-id and --oidc-client-secret-file");
    }
    if (prefix.isBlank()) {
      // An unset variable must not make the provider's users the same as those of the password
      // file.
      throw UserError.badInput("--oidc-prefix is blank; write - for none");
    }
    var claims = new ClaimMapping(userClaim, groupsClaim, prefix.equals("-") ? "" : prefix);
    if (!Person.isAssertable(claims.prefix() + "name")) {
      throw UserError.badInput("--oidc-prefix: nobody could sign in with \"" + prefix + "\"");
    }
    var asked = scopes.stream().filter(scope -> !scope.isBlank()).toList();
    return Optional.of(
        new OidcSettings(issuer, clientId, secret, asked, claims, Optional.ofNullable(authority)));
  }
}
