package dev.fleetwarden.web.gateway;

import dev.fleetwarden.application.access.OpenStreams;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.gateway.GatewayPath;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.WebRequest;
import java.util.function.BooleanSupplier;

/**
 * A request that the authorizer let through.
 *
 * @param stillAllowed whether it would still do so
 */
record MemberCall(
    WebRequest call,
    GatewayPath path,
    BearerToken token,
    Person person,
    BooleanSupplier stillAllowed) {
  MemberId member() {
    return path.member();
  }

  /** Counts it among its user's streams, which {@code cut} ends once it may not go on. */
  OpenStreams.Registration openIn(OpenStreams streams, BooleanSupplier mayGoOn, Runnable cut) {
    return streams
        .keepWhile(person.name(), mayGoOn, cut)
        .orElseThrow(
            () ->
                new Refusal(
                    429,
                    "You have %d requests open through this hub, which is the limit for one user. End some watches, logs, shells or port-forwards"
                        .formatted(OpenStreams.PER_USER)));
  }
}
