package dev.fleetwarden.web.gateway;

import dev.fleetwarden.application.access.signin.Authenticator;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.Section;
import dev.fleetwarden.web.http.WebRequest;

/** Answers kubectl and oc when they take the hub's own address for a cluster's. */
public record BareAddress(PublicUrl hub, Authenticator authenticator, OcLogin oc)
    implements Section {
  @Override
  public boolean covers(String path) {
    return path.equals("/api")
        || path.equals("/apis")
        || path.startsWith("/api/")
        || path.startsWith("/apis/");
  }

  @Override
  public BufferedResponse answer(WebRequest call) {
    var session =
        call.bearerToken()
            .flatMap(authenticator::authenticate)
            .orElseThrow(() -> Gateway.notSignedIn(hub));
    throw new Refusal(
        400, hub + " is the hub, and no cluster. " + oc.addressesFor(session.person()));
  }

  @Override
  public BufferedResponse refuse(WebRequest call, Refusal refusal) {
    return ApiStatus.of(call, refusal);
  }
}
