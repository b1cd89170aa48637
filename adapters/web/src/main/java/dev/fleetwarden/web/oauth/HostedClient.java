package dev.fleetwarden.web.oauth;

import dev.fleetwarden.application.access.signin.SignIn;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.OAuthClient;
import dev.fleetwarden.domain.access.signin.Pkce;
import dev.fleetwarden.domain.access.signin.SignInRequest;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.WebRequest;
import java.util.Optional;

/** One of the clients that this server plays itself: the console, and the token page. */
public record HostedClient(OAuthClient client, PublicUrl hub, SignIn signIn) {
  /**
   * A browser that has come back.
   *
   * @param issued nothing if its code is spent, too old, or another browser's
   */
  public record Return(Optional<SignIn.Issued> issued, String next) {
    public SignIn.Issued require() {
      return issued.orElseThrow(PendingSignIn::over);
    }
  }

  /** Sends the browser to sign in. {@code next} is handed back when it returns. */
  public BufferedResponse begin(String next) {
    var pending = PendingSignIn.begin(next);
    var request = new SignInRequest(client, client.redirect(hub), Pkce.of(pending.verifier()));
    return pending.keep(
        BufferedResponse.redirect(hub.at(new Authorization(request, pending.state()).address())));
  }

  /** Takes the browser back, and exchanges its code. */
  public Return complete(WebRequest call) {
    var pending = PendingSignIn.resume(call.only("GET"));
    var code = BearerToken.parse(call.query().require("code"));
    return new Return(
        pending.flatMap(
            trip ->
                code.flatMap(
                    sound ->
                        signIn.redeemInBrowser(
                            sound, client, client.redirect(hub), trip.verifier()))),
        pending.map(PendingSignIn::next).orElse(""));
  }
}
