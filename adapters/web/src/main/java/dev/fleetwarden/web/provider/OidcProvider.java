package dev.fleetwarden.web.provider;

import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.token.OIDCTokens;
import dev.fleetwarden.application.access.signin.Assertion;
import dev.fleetwarden.application.access.signin.Confirmation;
import dev.fleetwarden.application.access.signin.ExternalProvider;
import dev.fleetwarden.application.access.signin.OidcSettings;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.AccountId;
import dev.fleetwarden.domain.access.signin.Claims;
import dev.fleetwarden.domain.access.signin.Pkce;
import dev.fleetwarden.domain.access.signin.Rejection;
import dev.fleetwarden.web.oauth.SignInPages;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An OpenID provider. It is asked again only with the refresh token: for an old access token,
 * userinfo may repeat what that token says, whatever has become of the user.
 */
public final class OidcProvider implements ExternalProvider {
  private static final Logger LOG = LoggerFactory.getLogger(OidcProvider.class);
  private static final String OFFLINE_ACCESS = "offline_access";
  private static final List<String> USUAL_SCOPES =
      List.of("profile", "email", "groups", OFFLINE_ACCESS);

  /** Stored evidence has it before a refresh token. */
  private static final String REFRESH = "refresh ";

  private final OidcSettings settings;
  private final URI callback;
  private final ProviderHttp http;
  private final TokenClient tokenClient;
  private volatile @Nullable Discovery discovery;

  /** The {@code environment} may name a proxy. */
  public OidcProvider(OidcSettings settings, PublicUrl hub, Map<String, String> environment) {
    this.settings = settings;
    callback = URI.create(hub.at(SignInPages.EXTERNAL_CALLBACK));
    http = new ProviderHttp(settings, environment);
    tokenClient = new TokenClient(settings, http);
  }

  @Override
  public URI signInPage(String state, String verifier, Set<ExternalProvider.Option> options) {
    var provider = discover();
    var scope = scope(provider);
    if (options.contains(ExternalProvider.Option.WITHOUT_OFFLINE_ACCESS)) {
      scope.remove(new Scope.Value(OFFLINE_ACCESS));
    }
    var request =
        new AuthenticationRequest.Builder(
                ResponseType.CODE, scope, new ClientID(settings.clientId()), callback)
            .endpointURI(provider.metadata().getAuthorizationEndpointURI())
            .state(new State(state))
            .nonce(nonce(verifier))
            .codeChallenge(new CodeVerifier(verifier), CodeChallengeMethod.S256);
    provider
        .dialect()
        .parameters(options.contains(ExternalProvider.Option.CHOOSE_ACCOUNT))
        .forEach(request::customParameter);
    return request.build().toURI();
  }

  @Override
  public Assertion complete(String code, String verifier) throws Rejection {
    var provider = discover();
    var grant =
        new AuthorizationCodeGrant(
            new AuthorizationCode(code), callback, new CodeVerifier(verifier));
    var tokens = tokenClient.exchange(provider.metadata(), grant, null);
    if (tokens.getIDToken() == null) {
      throw new Rejection("the provider gave no ID token");
    }
    var reader = new ClaimReader(provider, settings.claims(), http);
    Claims claims;
    try {
      claims =
          reader.completed(
              reader.idToken(tokens.getIDToken(), nonce(verifier)), tokens.getAccessToken());
    } catch (BadJOSEException e) {
      throw new Rejection(notValid(e), e);
    }
    var person = settings.claims().personIn(claims);
    if (!claims.complete() && person.groups().isEmpty()) {
      LOG.info(
          "{} has no groups: the ID token names none, and userinfo refused to answer",
          person.name());
    }
    if (tokens.getRefreshToken() == null) {
      LOG.warn(
          "{} gave no refresh token, so the sign-in of {} lasts five minutes. Allow this client the refresh grant and the scope offline_access",
          settings.issuer(),
          person.name());
      return new Assertion(person, "");
    }
    var account =
        AccountId.of(settings.issuer().toString(), String.valueOf(claims.values().get("sub")));
    return new Assertion(
        person,
        REFRESH + tokens.getRefreshToken().getValue(),
        Optional.of(account).filter(_ -> provider.dialect().keepsOneRefreshTokenForAUser()));
  }

  @Override
  public Confirmation confirm(Assertion earlier) {
    if (!earlier.evidence().startsWith(REFRESH)) {
      return new Confirmation.Ended("the provider gave no refresh token");
    }
    var provider = discover();
    var grant =
        new RefreshTokenGrant(new RefreshToken(earlier.evidence().substring(REFRESH.length())));
    var scope = provider.dialect().repeatsScopeOnRefresh() ? scope(provider) : null;
    try {
      return confirmedBy(tokenClient.exchange(provider.metadata(), grant, scope), earlier);
    } catch (Rejection e) {
      return new Confirmation.Ended(e.reason());
    }
  }

  /** Whatever fails from here on, the next refresh token must get out. */
  private Confirmation confirmedBy(OIDCTokens tokens, Assertion earlier) throws Rejection {
    var rotated = tokens.getRefreshToken();
    var evidence = rotated == null ? earlier.evidence() : REFRESH + rotated.getValue();
    var unchanged = new Assertion(earlier.person(), evidence, earlier.sharedBy());
    var reader = new ClaimReader(discover(), settings.claims(), http);
    try {
      var claims =
          tokens.getIDToken() == null
              ? Claims.NO_ID_TOKEN
              : reader.idToken(tokens.getIDToken(), null);
      var person =
          settings
              .claims()
              .personIn(reader.completed(claims, tokens.getAccessToken()), earlier.person());
      return new Confirmation.Confirmed(new Assertion(person, evidence, earlier.sharedBy()));
    } catch (BadJOSEException e) {
      // The fault of a clock or a setting, which must not sign everyone out.
      return new Confirmation.Unfinished(
          unchanged, "The identity provider answered, but " + notValid(e));
    } catch (Unavailable e) {
      return new Confirmation.Unfinished(unchanged, String.valueOf(e.getMessage()));
    }
  }

  /** On first need, so that a provider that is down does not keep the operator from starting. */
  private Discovery discover() {
    var known = discovery;
    if (known == null) {
      known = Discovery.read(settings, http);
      discovery = known;
    }
    return known;
  }

  private Scope scope(Discovery provider) {
    var supported = provider.metadata().getScopes();
    var scope = new Scope("openid");
    settings.scopes().forEach(scope::add);
    if (settings.scopes().isEmpty() && supported != null) {
      USUAL_SCOPES.stream().filter(supported::contains).forEach(scope::add);
    }
    return scope;
  }

  private static Nonce nonce(String verifier) {
    return new Nonce(Pkce.of("nonce " + verifier).challenge());
  }

  private static String notValid(BadJOSEException cause) {
    return "the ID token is not valid: " + cause.getMessage();
  }
}
