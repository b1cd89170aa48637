package dev.fleetwarden.web.oauth;

import dev.fleetwarden.application.access.signin.ExternalProvider;
import dev.fleetwarden.application.access.signin.SignIn;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.OAuthClient;
import dev.fleetwarden.domain.access.signin.Provider;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.Pages;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.Section;
import dev.fleetwarden.web.http.WebRequest;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** Where people prove who they are: the form, the Basic challenge, and the way through OIDC. */
public final class SignInPages implements Section {
  public static final String EXTERNAL_CALLBACK = "/oauth2callback/" + Provider.OIDC.id();
  public static final String AUTHORIZE = Authorization.PATH;
  private static final String TOKEN_REQUEST = "/oauth/token/request";
  private static final String TOKEN_DISPLAY = "/oauth/token/display";

  private final PublicUrl hub;
  private final SignIn signIn;
  private final HostedClient tokenPage;
  private final SignInForm form;
  private final ProviderVisit visit;

  public SignInPages(PublicUrl hub, SignIn signIn) {
    this.hub = hub;
    this.signIn = signIn;
    tokenPage = new HostedClient(OAuthClient.BROWSER, hub, signIn);
    form = new SignInForm(signIn.providers());
    visit = new ProviderVisit(hub, signIn, form);
  }

  @Override
  public boolean covers(String path) {
    return path.startsWith("/oauth") || path.equals(ServerMetadata.PATH);
  }

  @Override
  public BufferedResponse answer(WebRequest call) {
    if (call.path().equals(EXTERNAL_CALLBACK)) {
      return visit.comeBack(call.only("GET"));
    }
    return switch (call.path()) {
      case ServerMetadata.PATH -> ServerMetadata.of(hub);
      case Authorization.PATH -> authorize(call, Authorization.parse(call.query(), hub));
      case TOKEN_REQUEST -> tokenPage.begin("");
      case TOKEN_DISPLAY -> display(tokenPage.complete(call).require());
      case "/oauth/token/implicit" ->
          BufferedResponse.text(200, "The code is in this page's address.\n");
      default -> throw new Refusal(404, "There is no such page");
    };
  }

  @Override
  public BufferedResponse refuse(WebRequest call, Refusal refusal) {
    return call.path().equals(TOKEN_DISPLAY)
        ? Pages.problem(call, refusal, Pages.WayOut.ANOTHER_TOKEN)
        : Pages.problem(call, refusal);
  }

  private BufferedResponse authorize(WebRequest call, Authorization authorization) {
    if (authorization.request().client() == OAuthClient.CHALLENGING) {
      return challenge(call.only("GET"), authorization);
    }
    if (call.method().equals("POST")) {
      return submit(call.postedFrom(hub), authorization);
    }
    // A page comes first even with one provider, so that nobody is signed in without a click.
    var query = call.only("GET").query();
    if (!query.text("idp").equals(Provider.OIDC.id())) {
      return form.show(200, authorization, "", "");
    }
    boolean choose = query.text("prompt").equals("select_account");
    return visit.leave(
        authorization, choose ? Set.of(ExternalProvider.Option.CHOOSE_ACCOUNT) : Set.of());
  }

  private BufferedResponse challenge(WebRequest call, Authorization authorization) {
    if (signIn.providers().passwords().isEmpty()) {
      return warning("This hub takes no passwords. Use --web, or visit " + hub.at(TOKEN_REQUEST));
    }
    // No page of another site can set this header, so none can raise a password prompt here.
    if (call.header("X-CSRF-Token").isEmpty()) {
      return warning("A non-empty X-CSRF-Token header is required to receive Basic challenges");
    }
    var attempt =
        call.basicCredentials()
            .map(
                basic ->
                    signIn.withPassword(
                        authorization.request(), basic.user(), basic.password(), call.address()))
            .orElseGet(SignIn.Attempt.Refused::new);
    return switch (attempt) {
      case SignIn.Attempt.Granted(var code) -> authorization.grant(code);
      case SignIn.Attempt.Refused _ ->
          BufferedResponse.text(401, "A user name and its password are needed.\n")
              .with("WWW-Authenticate", "Basic realm=\"openshift\"");
      case SignIn.Attempt.TooSoon(var delay) ->
          BufferedResponse.text(429, tooSoon(delay) + "\n")
              .with("Retry-After", "" + seconds(delay));
    };
  }

  private static BufferedResponse warning(String text) {
    return BufferedResponse.text(401, text + "\n").with("Warning", "199 Origin \"" + text + "\"");
  }

  private BufferedResponse submit(WebRequest call, Authorization authorization) {
    var fields = call.form();
    var user = fields.text("username").strip();
    return switch (signIn.withPassword(
        authorization.request(), user, fields.text("password"), call.address())) {
      case SignIn.Attempt.Granted(var code) -> authorization.grant(code);
      case SignIn.Attempt.Refused _ ->
          form.show(401, authorization, user, "That user name and password do not match.");
      case SignIn.Attempt.TooSoon(var delay) ->
          form.show(429, authorization, user, tooSoon(delay))
              .with("Retry-After", "" + seconds(delay));
    };
  }

  private static String tooSoon(Duration delay) {
    return "Too many failed sign-ins. Try again in " + Words.count(seconds(delay), "second") + ".";
  }

  private static long seconds(Duration delay) {
    return Math.ceilDiv(delay.toMillis() + 1, 1000);
  }

  private BufferedResponse display(SignIn.Issued issued) {
    var minutes = issued.lifetime().toMinutes();
    return Pages.page(
        200,
        "token",
        Map.of(
            "title", "Your API token",
            "user", issued.person().name(),
            "token", issued.token().value(),
            "lifetime",
                minutes < 120 ? Words.count(minutes, "minute") : Words.count(minutes / 60, "hour"),
            "hub", hub.origin()));
  }
}
