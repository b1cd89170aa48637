package dev.fleetwarden.web.gateway;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.application.access.MyAccess;
import dev.fleetwarden.application.access.signin.Authenticator;
import dev.fleetwarden.domain.access.gateway.GatewayPath;
import dev.fleetwarden.domain.access.gateway.MemberAddresses;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.Section;
import dev.fleetwarden.web.http.WebRequest;

/** Serves {@code /clusters}: who the caller is, and which members they may use. */
public record MemberList(MemberAddresses addresses, Authenticator authenticator, MyAccess access)
    implements Section {

  @Override
  public boolean covers(String path) {
    return path.equals(GatewayPath.ROOT);
  }

  @Override
  public BufferedResponse answer(WebRequest call) {
    var session =
        call.only("GET")
            .bearerToken()
            .flatMap(authenticator::authenticate)
            .orElseThrow(() -> Gateway.notSignedIn(addresses.hub()));
    var summary = access.of(session.person());
    var body =
        Json.object()
            .put("user", session.person().name())
            .put("expiresAt", session.expiresAt().toString())
            .put("unanswered", summary.unanswered());
    summary.fleets().stream().map(FleetName::value).forEach(body.putArray("fleets")::add);
    var missed = body.putArray("missed");
    summary.missed().forEach(member -> describe(member, missed));
    var members = body.putArray("members");
    for (var each : summary.members()) {
      describe(each.member(), members).put("server", addresses.of(each.member()));
    }
    return BufferedResponse.json(200, body);
  }

  private static ObjectNode describe(MemberId member, ArrayNode list) {
    return list.addObject().put("fleet", member.fleet().value()).put("name", member.name().value());
  }

  @Override
  public BufferedResponse refuse(WebRequest call, Refusal refusal) {
    return ApiStatus.of(refusal);
  }
}
