package dev.fleetwarden.cli.access;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.access.gateway.MemberDomain;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code run} that turn on sign-in, the gateway and the console. */
public final class SignInOptions {
  private static final int HTTPS_PORT = 8443;

  @Option(
      names = "--public-url",
      paramLabel = "URL",
      description = "Where people reach the hub. Turns on sign-in, the gateway and the console.")
  private @Nullable String publicUrl;

  @Option(
      names = "--member-domain",
      paramLabel = "DOMAIN",
      description = "Also serve each member at MEMBER.FLEET.DOMAIN, which oc login needs.")
  private @Nullable String memberDomain;

  @Option(
      names = "--https-address",
      paramLabel = "HOST:PORT",
      description = "Where to serve them (default: :8443).")
  private @Nullable InetSocketAddress address;

  @Option(
      names = "--tls-cert-file",
      paramLabel = "FILE",
      description = "The serving certificate and its chain; read again when it changes.")
  private @Nullable Path certificate;

  @Option(names = "--tls-key-file", paramLabel = "FILE", description = "Its key.")
  private @Nullable Path key;

  @Option(
      names = "--public-ca-file",
      paramLabel = "FILE",
      description = "Its authority, for the kubeconfigs that people download.")
  private @Nullable Path authority;

  @Option(
      names = "--token-lifetime",
      paramLabel = "DURATION",
      description = "How long a sign-in lasts (default: 24h).")
  private Duration lifetime = Duration.ofHours(24);

  @Option(
      names = "--htpasswd-file",
      paramLabel = "FILE",
      description = "Users and passwords; read again when it changes.")
  private @Nullable Path htpasswd;

  @Mixin public final OidcOptions oidc = new OidcOptions();

  /** Nothing if sign-in is off. Refuses flags that do not fit together. */
  public Optional<PublicUrl> publicUrl() {
    boolean hasProvider = oidc.settings().isPresent() || htpasswd != null;
    if (publicUrl == null) {
      if (hasProvider
          || Stream.of(memberDomain, address, certificate, key, authority)
              .anyMatch(Objects::nonNull)) {
        throw UserError.badInput("the flags for sign-in need --public-url");
      }
      return Optional.empty();
    }
    if (!hasProvider) {
      throw UserError.badInput("--public-url needs --htpasswd-file or --oidc-issuer-url");
    }
    if (certificate == null || key == null) {
      throw UserError.badInput("--public-url needs --tls-cert-file and --tls-key-file");
    }
    if (lifetime.compareTo(Duration.ofMinutes(1)) < 0
        || lifetime.compareTo(Duration.ofDays(365)) > 0) {
      throw UserError.badInput("--token-lifetime must be from 1m to 8760h");
    }
    var hub = parse("--public-url", publicUrl);
    var shadowed = memberDomain().flatMap(domain -> domain.memberAt(hub.host()));
    if (shadowed.isPresent()) {
      throw UserError.badInput(
          "--member-domain: the host of --public-url would be that of the member "
              + shadowed.get());
    }
    return Optional.of(hub);
  }

  public Optional<MemberDomain> memberDomain() {
    try {
      return Optional.ofNullable(memberDomain).map(MemberDomain::parse);
    } catch (IllegalArgumentException e) {
      throw UserError.badInput("--member-domain: " + e.getMessage(), e);
    }
  }

  static PublicUrl parse(String what, String url) {
    try {
      return PublicUrl.parse(url);
    } catch (IllegalArgumentException e) {
      throw UserError.badInput(what + ": " + e.getMessage(), e);
    }
  }

  public InetSocketAddress address() {
    return requireNonNullElseGet(address, () -> new InetSocketAddress(HTTPS_PORT));
  }

  public Path certificate() {
    return requireNonNull(certificate);
  }

  public Path key() {
    return requireNonNull(key);
  }

  public Optional<Path> authority() {
    return Optional.ofNullable(authority);
  }

  public Duration lifetime() {
    return lifetime;
  }

  public Optional<Path> htpasswd() {
    return Optional.ofNullable(htpasswd);
  }
}
