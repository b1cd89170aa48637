package dev.fleetwarden.web.request;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import dev.fleetwarden.application.cluster.Endpoint;
import dev.fleetwarden.application.request.AnswerRequest;
import dev.fleetwarden.application.request.RemoteRequests;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.request.RequestId;
import dev.fleetwarden.domain.request.RequestState;
import dev.fleetwarden.domain.request.RequestTerms;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.domain.time.GoDuration;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.web.client.HttpRemoteHub;
import io.fabric8.kubernetes.api.model.Condition;
import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;

/** The client of {@link RequestApi}. */
public final class HttpRemoteRequests implements RemoteRequests {
  private static final MediaType JSON = MediaType.get("application/json");

  private final PublicUrl hub;
  private final HttpRemoteHub connection;
  private final BearerToken token;

  public HttpRemoteRequests(PublicUrl hub, Endpoint endpoint, BearerToken token) {
    this.hub = hub;
    this.connection = new HttpRemoteHub(hub, endpoint);
    this.token = token;
  }

  @Override
  public Summary ask(FleetName fleet, RequestTerms terms, Optional<String> policy) {
    var body =
        Json.object()
            .put("fleet", fleet.value())
            .put("member", terms.member().value())
            .put("role", terms.role())
            .put("namespace", terms.namespace().orElse(null))
            .put("clusterWide", terms.namespace().isEmpty())
            .put("duration", GoDuration.format(terms.duration()))
            .put("reason", terms.reason())
            .put("policy", policy.orElse(null));
    return summary(post(root(), body));
  }

  @Override
  public Listing list(boolean withEnded) {
    var json = get(root().addQueryParameter("all", Boolean.toString(withEnded)));
    return new Listing(
        json.path("requests").valueStream().map(this::summary).toList(),
        json.path("omitted").asInt());
  }

  @Override
  public Summary answer(
      Optional<FleetName> fleet, String name, AnswerRequest.Answer answer, String note) {
    var url = root().addPathSegment(name).addPathSegment(answer.verb());
    fleet.ifPresent(known -> url.addQueryParameter("fleet", known.value()));
    return summary(post(url, Json.object().put("reason", note)));
  }

  @Override
  public Summary awaitNews(Summary known) {
    return summary(
        get(
            root()
                .addPathSegment(known.id().name())
                .addQueryParameter("fleet", known.id().fleet().value())
                .addQueryParameter("after", known.revision())));
  }

  @Override
  public void close() {
    connection.close();
  }

  private HttpUrl.Builder root() {
    return HttpUrl.get(hub.at(RequestApi.ROOT)).newBuilder();
  }

  private JsonNode get(HttpUrl.Builder url) {
    return send(new Request.Builder().url(url.build()));
  }

  private JsonNode post(HttpUrl.Builder url, JsonNode body) {
    return send(
        new Request.Builder().url(url.build()).post(RequestBody.create(body.toString(), JSON)));
  }

  private JsonNode send(Request.Builder request) {
    HTTPResponse answer;
    try {
      answer = connection.send(request.header("Authorization", "Bearer " + token.value()));
    } catch (UserError e) {
      throw new Unavailable(String.valueOf(e.getMessage()), e);
    }
    int status = answer.getStatusCode();
    var json = parse(requireNonNullElse(answer.getBody(), ""));
    var message = json.path("message").textValue();
    if (status == 200 && json.isObject()) {
      return json;
    }
    if (status == 401) {
      throw UserError.failed("you are signed out: run fleetwarden login " + hub);
    }
    if (status >= 500) {
      throw new Unavailable(requireNonNullElse(message, hub + " answered with HTTP " + status));
    }
    if (message == null) {
      throw notAHub();
    }
    throw status == 400 ? UserError.badInput(message) : UserError.failed(message);
  }

  private static JsonNode parse(String body) {
    try {
      return Json.MAPPER.readTree(body);
    } catch (IOException _) {
      return Json.MAPPER.missingNode();
    }
  }

  private Summary summary(JsonNode json) {
    try {
      var condition = json.path("condition");
      return new Summary(
          new RequestId(new FleetName(json.path("fleet").asText()), json.path("name").asText()),
          json.path("requester").asText(),
          new RequestTerms(
              new MemberName(json.path("member").asText()),
              json.path("role").asText(),
              Optional.ofNullable(json.path("namespace").textValue()),
              GoDuration.parse("duration", json.path("duration").asText()),
              json.path("reason").asText()),
          Words.constant(RequestState.class, json.path("state").asText())
              .orElseThrow(this::notAHub),
          json.path("approvers").valueStream().map(JsonNode::asText).toList(),
          json.path("approvalsNeeded").asInt(),
          Optional.ofNullable(
                  json.path(json.has("lapsesAt") ? "lapsesAt" : "expiresAt").textValue())
              .map(Instant::parse),
          new Condition(
              condition.path("ready").asBoolean(),
              condition.path("reason").asText(),
              condition.path("message").asText()),
          json.path("revision").asText(),
          json.toString());
    } catch (InvalidSpecException | DateTimeParseException _) {
      throw notAHub();
    }
  }

  private UserError notAHub() {
    return UserError.failed(
        hub + " does not answer as a Fleetwarden hub with access requests does");
  }
}
