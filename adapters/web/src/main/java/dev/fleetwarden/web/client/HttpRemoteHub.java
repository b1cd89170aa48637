package dev.fleetwarden.web.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.AuthorizationResponse;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.TokenRevocationRequest;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.token.BearerAccessToken;
import dev.fleetwarden.application.access.signin.RemoteHub;
import dev.fleetwarden.application.cluster.ClientCredential;
import dev.fleetwarden.application.cluster.ClusterAccess;
import dev.fleetwarden.application.cluster.Endpoint;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.access.gateway.GatewayPath;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.OAuthClient;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.web.oauth.ServerMetadata;
import dev.fleetwarden.web.oauth.SignInPages;
import dev.fleetwarden.web.oauth.TokenEndpoint;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import okhttp3.Credentials;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;

/** The authorization-code flow with PKCE, by a Basic challenge or through a browser. */
public final class HttpRemoteHub implements RemoteHub {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int ANSWER_LIMIT = 16 << 20;

  private final PublicUrl hub;
  private final KubeConnection connection;

  public HttpRemoteHub(PublicUrl hub, Endpoint endpoint) {
    this.hub = hub;
    connection = KubeConnection.open(new ClusterAccess(endpoint, ClientCredential.NONE));
  }

  @Override
  public BearerToken signIn(String user, String password) {
    var client = OAuthClient.CHALLENGING;
    var verifier = new CodeVerifier();
    var request = authorization(client, URI.create(client.redirect(hub)), verifier);
    var answer =
        send(
            new Request.Builder()
                .url(request.toURI().toString())
                .header("X-CSRF-Token", "1")
                .header("Authorization", Credentials.basic(user, password, UTF_8)));
    if (answer.getStatusCode() == 401 && answer.getWWWAuthenticate() != null) {
      throw UserError.failed("that user name and password do not match");
    }
    var location = expect(302, answer).getLocation();
    if (location == null) {
      throw notAHub();
    }
    return redeem(request, location, verifier);
  }

  @Override
  public BearerToken signIn(Consumer<URI> browser) {
    // Fails here, and not in the browser, if the address or its certificate is wrong.
    expect(401, send(new Request.Builder().url(hub.at(GatewayPath.ROOT))));
    var verifier = new CodeVerifier();
    try (var callback = new LoopbackCallback()) {
      var request = authorization(OAuthClient.CLI, callback.address(), verifier);
      callback.expect(request.getState().getValue());
      browser.accept(request.toURI());
      return redeem(request, callback.await(), verifier);
    }
  }

  @Override
  public Optional<UsableMembers> usableMembers(BearerToken token) {
    var answer =
        send(
            new Request.Builder()
                .url(hub.at(GatewayPath.ROOT))
                .header("Authorization", "Bearer " + token.value()));
    if (answer.getStatusCode() == 401) {
      return Optional.empty();
    }
    try {
      var json = Json.MAPPER.readTree(requireNonNullElse(expect(200, answer).getBody(), ""));
      var members = new ArrayList<MemberId>();
      var ownAddresses = new HashMap<MemberId, PublicUrl>();
      for (var each : json.path("members")) {
        var member = memberIn(each);
        members.add(member);
        var server = each.path("server").asText();
        if (!server.endsWith(GatewayPath.rootOf(member))) {
          ownAddresses.put(member, new PublicUrl(server));
        }
      }
      return Optional.of(
          new UsableMembers(
              json.path("user").asText(),
              Instant.parse(json.path("expiresAt").asText()),
              members,
              ownAddresses,
              json.path("fleets").valueStream().map(each -> new FleetName(each.asText())).toList(),
              json.path("missed").valueStream().map(HttpRemoteHub::memberIn).toList(),
              json.path("unanswered").asInt() == 0));
    } catch (IOException | DateTimeParseException | IllegalArgumentException _) {
      throw notAHub();
    }
  }

  private static MemberId memberIn(JsonNode json) {
    return MemberId.of(json.path("fleet").asText(), json.path("name").asText());
  }

  @Override
  public void revoke(BearerToken token) {
    var request =
        new TokenRevocationRequest(
            URI.create(hub.at(TokenEndpoint.REVOCATION_PATH)),
            new ClientID(OAuthClient.CLI.id()),
            new BearerAccessToken(token.value()));
    expect(200, post(request.toHTTPRequest()));
  }

  @Override
  public void ping() {
    expect(200, send(new Request.Builder().url(hub.at(ServerMetadata.PATH))));
  }

  private AuthorizationRequest authorization(
      OAuthClient client, URI redirect, CodeVerifier verifier) {
    return new AuthorizationRequest.Builder(ResponseType.CODE, new ClientID(client.id()))
        .endpointURI(URI.create(hub.at(SignInPages.AUTHORIZE)))
        .redirectionURI(redirect)
        .state(new State())
        .codeChallenge(verifier, CodeChallengeMethod.S256)
        .build();
  }

  private BearerToken redeem(AuthorizationRequest request, URI returned, CodeVerifier verifier) {
    try {
      var response = AuthorizationResponse.parse(returned);
      var code =
          response.indicatesSuccess() ? response.toSuccessResponse().getAuthorizationCode() : null;
      if (code == null || !request.getState().equals(response.getState())) {
        throw notAHub();
      }
      var exchange =
          new TokenRequest.Builder(
              URI.create(hub.at(TokenEndpoint.PATH)),
              request.getClientID(),
              new AuthorizationCodeGrant(code, request.getRedirectionURI(), verifier));
      var tokens = TokenResponse.parse(expect(200, post(exchange.build().toHTTPRequest())));
      return BearerToken.parse(tokens.toSuccessResponse().getTokens().getAccessToken().getValue())
          .orElseThrow(this::notAHub);
    } catch (ParseException _) {
      throw notAHub();
    }
  }

  private HTTPResponse post(HTTPRequest form) {
    var type = MediaType.get("application/x-www-form-urlencoded");
    return send(
        new Request.Builder().url(form.getURL()).post(RequestBody.create(form.getBody(), type)));
  }

  /**
   * One exchange with the hub. Any answer is returned, and the lack of one is a {@link UserError}.
   */
  public HTTPResponse send(Request.Builder request) {
    // The connection sends the credential that a request is tagged with, and no other.
    var authorization = Optional.ofNullable(request.build().header("Authorization"));
    request.tag(ClientCredential.class, new ClientCredential(authorization, Optional.empty()));
    var call = connection.http().newCall(request.build());
    call.timeout().timeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    try (var response = call.execute()) {
      var answer = new HTTPResponse(response.code());
      response.headers().forEach(header -> answer.setHeader(header.getFirst(), header.getSecond()));
      answer.setBody(response.peekBody(ANSWER_LIMIT).string());
      return answer;
    } catch (SSLHandshakeException e) {
      throw UserError.failed(
          "the certificate of %s is not trusted: name its authority with --certificate-authority"
              .formatted(hub),
          e);
    } catch (IOException e) {
      var why = String.valueOf(e.getMessage()).lines().findFirst().orElse("no answer");
      throw UserError.failed("cannot reach " + hub + ": " + why, e);
    }
  }

  private HTTPResponse expect(int status, HTTPResponse answer) {
    if (answer.getStatusCode() == status) {
      return answer;
    }
    var type = requireNonNullElse(answer.getHeaderValue("Content-Type"), "");
    var body = requireNonNullElse(answer.getBody(), "").strip();
    if (answer.getStatusCode() == 404 || answer.getStatusCode() == 403) {
      throw notAHub();
    }
    var words = type.startsWith("text/plain") ? body.lines().findFirst().orElse("") : "";
    var printable = words.replaceAll("\\p{Cntrl}", "");
    throw UserError.failed(
        printable.isEmpty() || printable.length() > 300
            ? hub + " answered with HTTP " + answer.getStatusCode()
            : printable);
  }

  private UserError notAHub() {
    return UserError.failed(hub + " does not answer as a Fleetwarden hub does");
  }

  @Override
  public void close() {
    connection.close();
  }
}
