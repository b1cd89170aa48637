package dev.fleetwarden.web.oauth;

import dev.fleetwarden.application.access.signin.ExternalProvider.Option;
import dev.fleetwarden.application.access.signin.SignIn;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.ProviderError;
import dev.fleetwarden.domain.access.signin.Rejection;
import dev.fleetwarden.domain.digest.Digests;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.Params;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.WebRequest;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The way to the external provider and back. Whatever fails on it leads to the form, with the
 * reason.
 */
record ProviderVisit(PublicUrl hub, SignIn signIn, SignInForm form) {
  private static final Logger LOG = LoggerFactory.getLogger(ProviderVisit.class);

  // Notes in the trip's cookie, beside the authorization request.
  private static final String RETRIED = "retried";
  private static final String SPENT = "spent";

  BufferedResponse leave(Authorization authorization, Set<Option> options) {
    var provider =
        signIn.providers().external().orElseThrow(() -> new Refusal(404, "OIDC is not set up"));
    var retried = options.contains(Option.WITHOUT_OFFLINE_ACCESS) ? "yes" : "";
    var pending = PendingSignIn.begin(authorization.params().with(RETRIED, retried).encode());
    try {
      return pending.keep(
          BufferedResponse.redirect(
              provider.signInPage(pending.state(), pending.verifier(), options).toString()));
    } catch (Unavailable e) {
      return failed(503, authorization, String.valueOf(e.getMessage()));
    }
  }

  BufferedResponse comeBack(WebRequest call) {
    var pending = PendingSignIn.resume(call).orElseThrow(PendingSignIn::over);
    var notes = Params.decode(pending.next());
    var authorization = Authorization.parse(notes, hub);
    var query = call.query();
    try {
      if (query.find("error").isPresent()) {
        throw new Rejection(
            new ProviderError(query.text("error"), query.text("error_description")));
      }
      var theirs = query.require("code");
      // A provider that sees a code again may revoke what it bought the first time.
      if (notes.text(SPENT).equals(Digests.of(theirs))) {
        return form.show(200, authorization, "", "");
      }
      var ours = signIn.afterRedirect(authorization.request(), theirs, pending.verifier());
      return pending
          .with(notes.with(SPENT, Digests.of(theirs)).encode())
          .keep(authorization.grant(ours));
    } catch (Rejection e) {
      // Keycloak gives a refresh token without that scope too, though one that ends sooner.
      if (e.mayBeAboutOfflineAccess() && notes.find(RETRIED).isEmpty()) {
        LOG.info("Asking again without offline_access: {}", e.reason());
        return leave(authorization, Set.of(Option.WITHOUT_OFFLINE_ACCESS));
      }
      return failed(403, authorization, e.reason());
    } catch (Unavailable e) {
      return failed(503, authorization, String.valueOf(e.getMessage()));
    }
  }

  private BufferedResponse failed(int status, Authorization authorization, String reason) {
    LOG.warn("Single sign-on failed: {}", reason);
    return form.show(status, authorization, "", "Single sign-on failed: " + reason);
  }
}
