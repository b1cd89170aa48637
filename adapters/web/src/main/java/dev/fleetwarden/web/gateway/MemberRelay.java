package dev.fleetwarden.web.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.application.access.OpenStreams;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.watch.MemberConnections;
import dev.fleetwarden.kubeclient.watch.MemberConnections.MemberApi;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.WebRequest;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/** Carries users' requests to members, under their own names. */
public final class MemberRelay {
  private static final Set<String> READS = Set.of("GET", "HEAD", "OPTIONS");
  private static final Set<String> WRITES = Set.of("POST", "PUT", "PATCH", "DELETE");

  /** Not h2c: a tunnel that spoke HTTP would carry requests that name no user. */
  private static final Set<String> UPGRADES = Set.of("websocket", "spdy/3.1");

  private final MemberConnections connections;
  private final FleetRegistry registry;
  private final OpenStreams streams;

  public MemberRelay(MemberConnections connections, FleetRegistry registry, OpenStreams streams) {
    this.connections = connections;
    this.registry = registry;
    this.streams = streams;
  }

  ProxiedRequest forward(MemberCall memberCall) {
    var headers = Headers.toMember(memberCall);
    var upgrade = memberCall.call().header("Upgrade");
    if (upgrade.isPresent()) {
      if (!UPGRADES.contains(upgrade.get().toLowerCase(Locale.ROOT))) {
        throw new Refusal(400, "Only WebSocket and SPDY/3.1 upgrades are passed on");
      }
      headers.set("Connection", "Upgrade").set("Upgrade", upgrade.get());
    }
    var member = connection(memberCall.member());
    var upstream = prepare(member, memberCall, headers.build());
    var server = member.access().server();
    var sameMember = new SameMember(memberCall.member(), server, connections, registry);
    return new ProxiedRequest(
        memberCall,
        upstream,
        HttpUrl.get(server),
        sameMember,
        streams,
        registry,
        new DenialReporter(member, memberCall));
  }

  /** The member's JSON answer to a GET, unless that is anything but a success. */
  Optional<JsonNode> fetch(MemberCall memberCall) {
    var headers =
        Headers.toMember(memberCall).removeAll("Accept-Encoding").removeAll("If-None-Match");
    return read(memberCall, prepare(connection(memberCall.member()), memberCall, headers.build()));
  }

  private Optional<JsonNode> read(MemberCall memberCall, okhttp3.Call call) {
    call.timeout().timeout(30, TimeUnit.SECONDS);
    try (var _ = memberCall.openIn(streams, memberCall.stillAllowed(), call::cancel);
        var response = call.execute()) {
      return response.code() == 200
          ? Optional.of(Json.MAPPER.readTree(response.peekBody(16 << 20).bytes()))
          : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** The same for another path than the one that was called, whatever the call's method. */
  Optional<JsonNode> fetch(MemberCall memberCall, String path) {
    var headers =
        Headers.toMember(memberCall)
            .removeAll("Accept-Encoding")
            .removeAll("If-None-Match")
            .set("Accept", "application/json");
    var member = connection(memberCall.member());
    return read(
        memberCall,
        member
            .relay()
            .newCall(
                new Request.Builder()
                    .url(member.access().server() + path)
                    .headers(headers.build())
                    .build()));
  }

  /** Whether the member has this API itself, as one that runs OpenShift has. */
  boolean serves(MemberCall memberCall, String apiVersion) {
    return fetch(memberCall, "/apis/" + apiVersion)
        .filter(list -> list.has("resources"))
        .isPresent();
  }

  /** Counts an answer of our own among the caller's streams, which end when they may not go on. */
  OpenStreams.Registration keepOpen(MemberCall memberCall, Runnable cut) {
    return memberCall.openIn(streams, memberCall.stillAllowed(), cut);
  }

  private MemberApi connection(MemberId member) {
    return connections
        .find(member)
        .orElseThrow(() -> new Unavailable("The hub is not connected to " + member));
  }

  private okhttp3.Call prepare(MemberApi member, MemberCall memberCall, okhttp3.Headers headers) {
    var url =
        HttpUrl.get(member.access().server() + memberCall.path().rest())
            .newBuilder()
            .encodedQuery(memberCall.call().rawQuery().orElse(null))
            .build();
    var request =
        new Request.Builder()
            .url(url)
            .headers(headers)
            .method(memberCall.call().method(), body(memberCall.call()))
            .build();
    return member.relay().newCall(request);
  }

  private static @Nullable RequestBody body(WebRequest call) {
    if (READS.contains(call.method())) {
      return null;
    }
    if (!WRITES.contains(call.method())) {
      throw new Refusal(405, "That method is not passed on");
    }
    return new ProxiedBody(call.request());
  }
}
