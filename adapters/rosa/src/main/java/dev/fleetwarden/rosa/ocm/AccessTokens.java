package dev.fleetwarden.rosa.ocm;

import static java.util.Objects.requireNonNullElse;

import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.JWTParser;
import com.nimbusds.oauth2.sdk.ClientCredentialsGrant;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.oauth2.sdk.token.Tokens;
import com.nimbusds.oauth2.sdk.util.JSONObjectUtils;
import dev.fleetwarden.application.controlplane.ActionFailed;
import dev.fleetwarden.domain.controlplane.rosa.OcmCredentials;
import dev.fleetwarden.domain.fleet.Failure;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Date;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** The access token of one login, shared by all its control planes and kept in memory only. */
final class AccessTokens {
  private static final Duration MARGIN = Duration.ofSeconds(60);
  private static final Duration UNSTATED_LIFETIME = Duration.ofMinutes(5);
  private static final Set<String> REFRESH_TYPES = Set.of("offline", "refresh");

  private final OcmCredentials credentials;
  private final Function<Request, OcmResponse> sender;
  private final InstantSource clock;
  private final Duration failureMemory;
  private @Nullable RefreshToken rotated;
  private String token = "";
  private @Nullable ActionFailed failure;
  private Instant renewAt = Instant.MIN;

  AccessTokens(
      OcmCredentials credentials,
      Function<Request, OcmResponse> sender,
      InstantSource clock,
      Duration failureMemory) {
    this.credentials = credentials;
    this.sender = sender;
    this.clock = clock;
    this.failureMemory = failureMemory;
  }

  synchronized String current() {
    if (credentials.login() instanceof OcmCredentials.Token(var given) && isAccessToken(given)) {
      return given;
    }
    if (!clock.instant().isBefore(renewAt)) {
      try {
        failure = null;
        signIn();
      } catch (ActionFailed e) {
        // Two hundred control planes must not each try a bad password.
        failure = e;
        renewAt = clock.instant().plus(failureMemory);
      }
    }
    if (failure != null) {
      throw failure;
    }
    return token;
  }

  synchronized void refused(String used) {
    if (failure == null && used.equals(token)) {
      renewAt = Instant.MIN;
    }
  }

  private void signIn() {
    var tokens = tokensIn(sender.apply(request()));
    token = tokens.getAccessToken().getValue();
    if (tokens.getRefreshToken() != null) {
      rotated = tokens.getRefreshToken();
    }
    var now = clock.instant();
    long stated = tokens.getAccessToken().getLifetime();
    var expiry =
        claims(token)
            .map(JWTClaimsSet::getExpirationTime)
            .map(Date::toInstant)
            .orElse(stated > 0 ? now.plusSeconds(stated) : now.plus(UNSTATED_LIFETIME));
    var half = Duration.between(now, expiry).dividedBy(2);
    renewAt = expiry.minus(half.compareTo(MARGIN) < 0 ? half : MARGIN);
  }

  /** Nimbus words the grant, and our client sends it, within its limits. */
  private Request request() {
    var url = credentials.tokenUrl();
    var grant =
        switch (credentials.login()) {
          case OcmCredentials.ServiceAccount(var id, var secret) -> {
            var client = new ClientSecretBasic(new ClientID(id), new Secret(secret));
            yield new TokenRequest.Builder(url, client, new ClientCredentialsGrant())
                .scope(new Scope("openid"))
                .customParameter("client_id", id);
          }
          case OcmCredentials.Token(var given) -> {
            var refresh =
                new RefreshTokenGrant(requireNonNullElse(rotated, new RefreshToken(given)));
            yield new TokenRequest.Builder(url, new ClientID("cloud-services"), refresh);
          }
        };
    var form = grant.build().toHTTPRequest();
    var request = new Request.Builder().url(url.toString()).header("Accept", "application/json");
    form.getHeaderMap().forEach((name, values) -> request.header(name, values.getFirst()));
    return request.post(OcmHttp.body(form.getBody(), "application/x-www-form-urlencoded")).build();
  }

  private static Tokens tokensIn(OcmResponse reply) {
    try {
      var tokens = Tokens.parse(JSONObjectUtils.parse(reply.body().toString()));
      if (reply.isSuccess() && tokens.getAccessToken().getValue().matches("\\p{Graph}+")) {
        return tokens;
      }
    } catch (ParseException _) {
      // A refusal, or no answer to a grant at all.
    }
    // The server's description is left out: some quote the credential that they refuse.
    var error = OcmJson.text(reply.body(), "/error");
    boolean busy = reply.status() == 408 || reply.status() == 429;
    throw new ActionFailed(
        new Failure.Retriable(
            reply.status() / 100 == 4 && !busy
                ? Failure.Reason.FORBIDDEN
                : Failure.Reason.UNREACHABLE,
            "Signing in to OCM failed: "
                + (error.matches("\\w{1,40}") ? error : "HTTP " + reply.status())));
  }

  private static boolean isAccessToken(String given) {
    return claims(given)
        .map(JWTClaimsSet::getClaims)
        .map(claims -> claims.getOrDefault("token_use", claims.get("typ")) + "")
        .filter(type -> !REFRESH_TYPES.contains(type.toLowerCase(Locale.ROOT)))
        .isPresent();
  }

  /** Unverified; none for an opaque token. */
  private static Optional<JWTClaimsSet> claims(String token) {
    try {
      return Optional.ofNullable(JWTParser.parse(token).getJWTClaimsSet());
    } catch (java.text.ParseException | RuntimeException _) {
      // Nimbus throws unchecked exceptions too, for some text that is no JWT.
      return Optional.empty();
    }
  }
}
