package dev.fleetwarden.web.oauth;

import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationSuccessResponse;
import com.nimbusds.oauth2.sdk.ResponseMode;
import com.nimbusds.oauth2.sdk.id.State;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.OAuthClient;
import dev.fleetwarden.domain.access.signin.Pkce;
import dev.fleetwarden.domain.access.signin.SignInRequest;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.Params;
import dev.fleetwarden.web.http.Refusal;
import java.net.URI;

/** A checked authorization request. A faulty one is answered in place, and never redirected. */
record Authorization(SignInRequest request, String state) {
  static final String PATH = "/oauth/authorize";
  private static final int MAX_STATE_LENGTH = 512;

  static Authorization parse(Params params, PublicUrl hub) {
    var client =
        OAuthClient.withId(params.require("client_id"))
            .orElseThrow(() -> new Refusal(400, "No client has that client_id"));
    if (!params.text("response_type").equals("code")) {
      throw new Refusal(400, "The only response_type is code");
    }
    var proof =
        params
            .find("code_challenge")
            .filter(_ -> params.text("code_challenge_method").equals("S256"))
            .flatMap(Pkce::parse)
            .orElseThrow(() -> new Refusal(400, "A code_challenge with the method S256 is needed"));
    // A client that asks for less must not be handed a token that can do everything.
    if (!params.find("scope").orElse(ServerMetadata.SCOPE).equals(ServerMetadata.SCOPE)) {
      throw new Refusal(400, "The only scope is " + ServerMetadata.SCOPE);
    }
    if (params.text("state").length() > MAX_STATE_LENGTH) {
      throw new Refusal(400, "The state is longer than " + MAX_STATE_LENGTH + " characters");
    }
    var redirect = params.find("redirect_uri").orElse(client.redirect(hub));
    return SignInRequest.of(client, redirect, proof, hub)
        .map(request -> new Authorization(request, params.text("state")))
        .orElseThrow(() -> new Refusal(400, "That redirect_uri does not belong to this client"));
  }

  Params params() {
    return Params.NONE
        .with("client_id", request.client().id())
        .with("response_type", "code")
        .with("redirect_uri", request.redirect())
        .with("code_challenge", request.proof().challenge())
        .with("code_challenge_method", "S256")
        .with("state", state);
  }

  String address() {
    return PATH + "?" + params().encode();
  }

  BufferedResponse grant(BearerToken code) {
    var response =
        new AuthorizationSuccessResponse(
            URI.create(request.redirect()),
            new AuthorizationCode(code.value()),
            null,
            State.parse(state),
            ResponseMode.QUERY);
    return BufferedResponse.redirect(response.toURI().toString());
  }
}
