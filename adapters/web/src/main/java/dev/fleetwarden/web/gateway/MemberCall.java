package dev.fleetwarden.web.gateway;

import dev.fleetwarden.domain.access.BearerToken;
import dev.fleetwarden.domain.access.GatewayPath;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.web.http.Call;

/** A request that the gatekeeper let through. */
record MemberCall(Call call, GatewayPath path, BearerToken token, Person person) {
  MemberId member() {
    return path.member();
  }
}
