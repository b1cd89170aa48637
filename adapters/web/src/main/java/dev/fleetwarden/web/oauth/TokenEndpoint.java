package dev.fleetwarden.web.oauth;

import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.token.BearerAccessToken;
import com.nimbusds.oauth2.sdk.token.Tokens;
import dev.fleetwarden.application.access.signin.SignIn;
import dev.fleetwarden.application.access.signin.SignOut;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.OAuthClient;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.Params;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.Section;
import dev.fleetwarden.web.http.WebRequest;

/** Exchanges a code for a token, and revokes a token. */
public record TokenEndpoint(PublicUrl hub, SignIn signIn, SignOut signOut) implements Section {
  public static final String PATH = "/oauth/token";
  public static final String REVOCATION_PATH = "/oauth/revoke";

  @Override
  public boolean covers(String path) {
    return path.equals(PATH) || path.equals(REVOCATION_PATH);
  }

  @Override
  public BufferedResponse answer(WebRequest call) {
    var form = call.only("POST").form();
    if (call.path().equals(REVOCATION_PATH)) {
      BearerToken.parse(form.require("token")).ifPresent(signOut::end);
      return BufferedResponse.text(200, "");
    }
    if (!form.require("grant_type").equals("authorization_code")) {
      return error(OAuth2Error.UNSUPPORTED_GRANT_TYPE);
    }
    // oc names its client in a Basic credential with an empty secret.
    return call.basicCredentials()
        .map(WebRequest.Basic::user)
        .or(() -> form.find("client_id"))
        .flatMap(OAuthClient::withId)
        .map(client -> redeem(client, form))
        .orElseGet(() -> error(OAuth2Error.INVALID_CLIENT));
  }

  private BufferedResponse redeem(OAuthClient client, Params form) {
    var redirect = form.find("redirect_uri").orElse(client.redirect(hub));
    return BearerToken.parse(form.require("code"))
        .flatMap(code -> signIn.redeem(code, client, redirect, form.text("code_verifier")))
        .map(TokenEndpoint::success)
        .orElseGet(() -> error(OAuth2Error.INVALID_GRANT));
  }

  private static BufferedResponse success(SignIn.Issued issued) {
    var token =
        new BearerAccessToken(
            issued.token().value(), issued.lifetime().toSeconds(), new Scope(ServerMetadata.SCOPE));
    return BufferedResponse.json(
        200, new AccessTokenResponse(new Tokens(token, null)).toJSONObject());
  }

  @Override
  public BufferedResponse refuse(WebRequest call, Refusal refusal) {
    var kind =
        refusal.status() < 500 ? OAuth2Error.INVALID_REQUEST : OAuth2Error.TEMPORARILY_UNAVAILABLE;
    return error(
        kind.setDescription(ErrorObject.removeIllegalChars(refusal.reason()))
            .setHTTPStatusCode(refusal.status()));
  }

  private static BufferedResponse error(ErrorObject error) {
    return BufferedResponse.json(error.getHTTPStatusCode(), error.toJSONObject());
  }
}
