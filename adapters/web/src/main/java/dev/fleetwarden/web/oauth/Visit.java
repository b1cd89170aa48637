package dev.fleetwarden.web.oauth;

import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import dev.fleetwarden.web.http.Call;
import dev.fleetwarden.web.http.Cookie;
import dev.fleetwarden.web.http.Params;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.Reply;
import java.time.Duration;

/**
 * A browser's trip to a sign-in page and back. It is kept in a cookie named after its state, so
 * only the browser that left can return, to any replica, and tabs do not disturb each other.
 *
 * @param errand what to go on with afterward
 */
record Visit(String state, String verifier, String errand) {
  private static final Duration LIFETIME = Duration.ofMinutes(30);

  static Visit begin(String errand) {
    return new Visit(new State(12).getValue(), new CodeVerifier().getValue(), errand);
  }

  static Visit resume(Call call) {
    var state = call.query().require("state");
    return cookie(state)
        .in(call)
        .map(Params::decode)
        .map(kept -> new Visit(state, kept.require("verifier"), kept.text("errand")))
        .orElseThrow(
            () ->
                new Refusal(
                    400, "This sign-in is over, or was begun in another browser. Start again."));
  }

  Reply depart(String target) {
    var kept = Params.NONE.with("verifier", verifier).with("errand", errand);
    return cookie(state).set(Reply.redirect(target), kept.encode(), LIFETIME);
  }

  Reply end(Reply reply) {
    return cookie(state).clear(reply);
  }

  private static Cookie cookie(String state) {
    return new Cookie("visit-" + state);
  }

  @Override
  public String toString() {
    return "Visit " + state;
  }
}
