package dev.fleetwarden.domain.access.signin;

import dev.fleetwarden.domain.access.gateway.PublicUrl;
import java.util.Optional;

/** A client's request for a code, to be sent to an address that is that client's own. */
public record SignInRequest(OAuthClient client, String redirect, Pkce proof) {
  public static Optional<SignInRequest> of(
      OAuthClient client, String redirect, Pkce proof, PublicUrl hub) {
    return client.accepts(redirect, hub)
        ? Optional.of(new SignInRequest(client, redirect, proof))
        : Optional.empty();
  }
}
