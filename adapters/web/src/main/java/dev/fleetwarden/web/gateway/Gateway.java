package dev.fleetwarden.web.gateway;

import dev.fleetwarden.application.access.GatewayAudit;
import dev.fleetwarden.application.access.GatewayAuthorizer;
import dev.fleetwarden.application.access.GatewayDecision;
import dev.fleetwarden.application.access.signin.Authenticator;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.gateway.GatewayPath;
import dev.fleetwarden.domain.access.gateway.MemberAddresses;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.Section;
import dev.fleetwarden.web.http.WebRequest;
import dev.fleetwarden.web.http.WebResponse;
import dev.fleetwarden.web.oauth.ServerMetadata;
import java.util.Optional;

/**
 * Serves {@code /clusters/<fleet>/<member>}, and every path on a member's own host. It knows bearer
 * tokens only, never cookies.
 */
public record Gateway(
    MemberAddresses addresses,
    Authenticator authenticator,
    GatewayAuthorizer authorizer,
    OcLogin oc,
    OpenShiftApi openShift,
    MemberRelay relay,
    GatewayAudit audit)
    implements Section {

  @Override
  public boolean covers(String path) {
    return path.startsWith(GatewayPath.ROOT + "/");
  }

  @Override
  public boolean covers(WebRequest call) {
    return covers(call.path()) || addresses.memberAt(call.host()).isPresent();
  }

  @Override
  public WebResponse answer(WebRequest call) {
    var hub = addresses.hub();
    var parsed = addresses.route(call.host(), call.path());
    var audited = AuditedRequest.of(audit, call, parsed);
    var path =
        parsed.orElseThrow(
            () ->
                new Refusal(
                    400,
                    "Expected a member's host or /clusters/FLEET/MEMBER, and then a plain path"));
    if (path.rest().equals(ServerMetadata.PATH)) {
      return sandboxed(ServerMetadata.of(hub));
    }
    if (path.isOnOwnHost() && isSignIn(path.rest())) {
      // The member must not get to answer as the hub. Login and a browser show plain text.
      return sandboxed(
          BufferedResponse.text(
              400, "This is the address of %s. Sign in at %s\n".formatted(path.member(), hub)));
    }
    var token = call.bearerToken().orElseThrow(() -> notSignedIn(hub));
    return switch (authorizer.admit(token, path.member())) {
      case GatewayDecision.NotSignedIn _ -> throw notSignedIn(hub);
      case GatewayDecision.Locked _ ->
          throw new Refusal(403, "You are locked out of the fleet " + path.member().fleet());
      case GatewayDecision.NoSuchMember _ -> throw noSuchMember(call, path.member());
      case GatewayDecision.Open(var person) -> {
        audited.madeBy(person);
        refuseImpersonation(call, person);
        oc.requireOwnEntry(call, path);
        var memberCall =
            new MemberCall(
                call,
                path,
                token,
                person,
                () -> authorizer.stillAdmits(token, path.member(), person));
        yield sandboxed(openShift.answer(memberCall).orElseGet(() -> relay.forward(memberCall)));
      }
    };
  }

  private static boolean isSignIn(String path) {
    return path.equals(GatewayPath.ROOT)
        || path.startsWith("/oauth/")
        || path.startsWith("/console/");
  }

  private Refusal noSuchMember(WebRequest call, MemberId member) {
    var others =
        OcLogin.asksWhoAmI(call)
            ? caller(call).map(person -> ". " + oc.addressesFor(person)).orElse("")
            : "";
    return new Refusal(404, "No member " + member + " is open to the gateway" + others);
  }

  /** To drop the header would run the request with rights that its caller meant to lay aside. */
  private static void refuseImpersonation(WebRequest call, Person person) {
    for (var header : call.request().getHeaders()) {
      if (header.getLowerCaseName().startsWith("impersonate-")) {
        throw new Refusal(
            403,
            "The gateway acts as %s and nobody else, so --as, --as-group and --as-uid are refused. To see what others may do, use the console or fleetwarden who-can"
                .formatted(person.name()));
      }
    }
  }

  @Override
  public BufferedResponse refuse(WebRequest call, Refusal refusal) {
    var audited = AuditedRequest.of(audit, call, addresses.route(call.host(), call.path()));
    audited.refused(refusal);
    // A 401 or a 503 means that the token was tried already, and to try again may take seconds.
    if (audited.person().isEmpty() && refusal.status() != 401 && refusal.status() != 503) {
      caller(call).ifPresent(audited::madeBy);
    }
    return ApiStatus.of(call, OcLogin.audible(call, refusal)).with(Headers.POLICY, Headers.SANDBOX);
  }

  private Optional<Person> caller(WebRequest call) {
    try {
      return call.bearerToken().flatMap(authenticator::authenticate).map(Session::person);
    } catch (Unavailable _) {
      return Optional.empty();
    }
  }

  static Refusal notSignedIn(PublicUrl hub) {
    return new Refusal(401, "Unauthorized: sign in with fleetwarden login " + hub);
  }

  /** A member is untrusted, and shares the console's origin or its site. */
  private static WebResponse sandboxed(WebResponse answer) {
    return (response, callback) -> {
      response
          .getHeaders()
          .put(Headers.POLICY, Headers.SANDBOX)
          .put("X-Content-Type-Options", "nosniff");
      answer.send(response, callback);
    };
  }
}
