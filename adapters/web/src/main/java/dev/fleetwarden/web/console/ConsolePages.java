package dev.fleetwarden.web.console;

import static java.util.Objects.requireNonNull;

import dev.fleetwarden.application.access.signin.SignIn;
import dev.fleetwarden.application.access.signin.SignOut;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.OAuthClient;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.Pages;
import dev.fleetwarden.web.http.Params;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.Section;
import dev.fleetwarden.web.http.WebRequest;
import dev.fleetwarden.web.oauth.HostedClient;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The console's page and files, and the way in and out of it. */
public final class ConsolePages implements Section {
  public static final String ROOT = "/console/";

  private static final Pattern ASSET = Pattern.compile("/console/(assets/[a-z-]+\\.(js|css|svg))");
  private static final Map<String, String> TYPES =
      Map.of(
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "svg", "image/svg+xml");
  private static final int LONGEST_LINK = 1024;

  private final PublicUrl hub;
  private final ConsoleSession session;
  private final SignOut signOut;
  private final HostedClient client;

  public ConsolePages(PublicUrl hub, ConsoleSession session, SignIn signIn, SignOut signOut) {
    this.hub = hub;
    this.session = session;
    this.signOut = signOut;
    client = new HostedClient(OAuthClient.CONSOLE, hub, signIn);
  }

  @Override
  public boolean covers(String path) {
    return path.equals("/") || path.equals("/console") || path.startsWith(ROOT);
  }

  @Override
  public BufferedResponse answer(WebRequest call) {
    return switch (call.path()) {
      // oc login gives up on a server whose root is a page.
      case "/" ->
          call.only("GET").wantsHtml()
              ? BufferedResponse.redirect(hub.at(ROOT))
              : BufferedResponse.text(200, "Fleetwarden. The console is at " + hub.at(ROOT) + "\n");
      case "/console" -> BufferedResponse.redirect(hub.at(ROOT));
      case ROOT -> page(call.only("GET"));
      case "/console/callback" -> enter(call, client.complete(call));
      case "/console/sign-out" -> leave(call.postedFrom(hub));
      default -> asset(call.only("GET"));
    };
  }

  /** A sign-in that its provider cannot confirm must not bar the way to another. */
  @Override
  public BufferedResponse refuse(WebRequest call, Refusal refusal) {
    return refusal.status() == 503 && ConsoleSession.token(call).isPresent()
        ? Pages.problem(call, refusal, Pages.WayOut.SIGN_OUT)
        : Pages.problem(call, refusal);
  }

  private BufferedResponse page(WebRequest call) {
    if (session.find(call).isPresent()) {
      return Pages.page(200, "console", Map.of("title", "Console"));
    }

    var query = call.query().encode();
    return client.begin(query.length() > LONGEST_LINK ? "" : query);
  }

  /**
   * A browser has one sign-in at a time, so that Sign out leaves no downloaded kubeconfig working.
   */
  private BufferedResponse enter(WebRequest call, HostedClient.Return returned) {
    var link = Params.decode(returned.next()).encode();
    var back = BufferedResponse.redirect(hub.at(ROOT) + (link.isEmpty() ? "" : "?" + link));
    var current = session.confirmed(call).map(Session::person);
    if (current.isPresent() && returned.issued().isEmpty()) {
      return back;
    }
    var issued = returned.require();
    if (current.equals(Optional.of(issued.person()))) {
      signOut.end(issued.token());
      return back;
    }
    ConsoleSession.token(call).ifPresent(signOut::end);
    return ConsoleSession.COOKIE.set(back, issued.token().value(), issued.lifetime());
  }

  private BufferedResponse leave(WebRequest call) {
    ConsoleSession.token(call).ifPresent(signOut::end);
    return ConsoleSession.COOKIE.clear(BufferedResponse.redirect(hub.at(ROOT)));
  }

  private static BufferedResponse asset(WebRequest call) {
    var name = ASSET.matcher(call.path());
    var content = name.matches() ? Pages.resource(name.group(1)) : Optional.<byte[]>empty();
    return content
        .map(bytes -> BufferedResponse.of(200, requireNonNull(TYPES.get(name.group(2))), bytes))
        .orElseThrow(() -> new Refusal(404, "There is no such page"))
        .with("Content-Security-Policy", Pages.POLICY);
  }
}
