package dev.fleetwarden.web.request;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.application.access.signin.Authenticator;
import dev.fleetwarden.application.request.AnswerRequest;
import dev.fleetwarden.application.request.AskForAccess;
import dev.fleetwarden.application.request.StoredRequest;
import dev.fleetwarden.application.request.ViewRequests;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.request.RequestRefused;
import dev.fleetwarden.domain.request.RequestTerms;
import dev.fleetwarden.domain.time.GoDuration;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.domain.validation.Names;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.web.console.ConsoleSession;
import dev.fleetwarden.web.console.RuleJson;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.Params;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.Section;
import dev.fleetwarden.web.http.WebRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Access requests over HTTP, for the command line's token and the console's cookie alike. Names
 * come from the sign-in alone. Each POST may be repeated, and then changes nothing.
 */
public record RequestApi(
    PublicUrl hub,
    Authenticator authenticator,
    AskForAccess asking,
    AnswerRequest answering,
    ViewRequests viewing,
    BooleanSupplier ready)
    implements Section {
  static final String ROOT = "/requests";
  static final String OFFERS = "/request-offers";

  private static final Logger AUDIT = LoggerFactory.getLogger("audit");
  private static final Pattern ONE = Pattern.compile(ROOT + "/([^/]+)(?:/([a-z]+))?");
  private static final int BODY_LIMIT = 16 << 10;
  private static final int MOST_LISTED = 1000;

  /** Shorter than any proxy's or client's patience. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(20);

  private static final ObjectReader STRICT =
      Json.MAPPER
          .reader()
          .with(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  @Override
  public boolean covers(String path) {
    return path.equals(ROOT) || path.startsWith(ROOT + "/") || path.equals(OFFERS);
  }

  @Override
  public BufferedResponse answer(WebRequest call) {
    boolean writes = call.method().equals("POST");
    boolean byToken = call.header("Authorization").isPresent();
    if (writes && !byToken) {
      // A browser adds the cookie to any site's post, and a token to none.
      call.postedFrom(hub);
    }
    var body = writes ? call.body(BODY_LIMIT) : new byte[0];
    var person =
        (byToken ? call.bearerToken() : ConsoleSession.token(call))
            .flatMap(authenticator::authenticate)
            .orElseThrow(() -> new Refusal(401, "You are signed out"))
            .person();
    if (!ready.getAsBoolean()) {
      // Any earlier, and a policy would seem to be gone.
      throw new Unavailable("The hub is starting");
    }
    try {
      return BufferedResponse.json(200, route(call, person, body));
    } catch (InvalidSpecException e) {
      throw new Refusal(400, e.getMessage());
    } catch (RequestRefused e) {
      if (writes) {
        AUDIT
            .atWarn()
            .addKeyValue("by", person.name())
            .addKeyValue("path", call.path())
            .addKeyValue("error", e.getMessage())
            .log("request refused");
      }
      throw Refusal.of(e);
    }
  }

  @Override
  public BufferedResponse refuse(WebRequest call, Refusal refusal) {
    return BufferedResponse.json(refusal.status(), Map.of("message", refusal.reason()));
  }

  private ObjectNode route(WebRequest call, Person person, byte[] body) {
    if (call.path().equals(OFFERS)) {
      return offers(call.only("GET").query(), person);
    }
    if (call.path().equals(ROOT)) {
      return call.method().equals("POST")
          ? ask(body, person)
          : list(call.only("GET").query(), person);
    }
    var path = ONE.matcher(call.path());
    if (!path.matches()) {
      throw new Refusal(404, "There is no such page");
    }
    var fleet = call.query().find("fleet").map(FleetName::new);
    if (path.group(2) == null) {
      return show(call.only("GET").query(), viewing.find(person, fleet, path.group(1)), person);
    }
    var answer =
        Stream.of(AnswerRequest.Answer.values())
            .filter(each -> each.verb().equals(path.group(2)))
            .findFirst()
            .orElseThrow(() -> new Refusal(404, "There is no such page"));
    call.only("POST");
    var note = text(parse(body, "reason"), "reason").orElse("");
    var answered = answering.run(viewing.find(person, fleet, path.group(1)), person, answer, note);
    return RequestJson.of(viewing.view(answered, person), person);
  }

  private ObjectNode offers(Params query, Person person) {
    var offers =
        query
            .find("member")
            .map(member -> asking.offers(person, MemberId.of(query.require("fleet"), member)))
            .orElseGet(() -> asking.offers(person));
    var json = Json.object().put("user", person.name());
    json.putArray("offers").addAll(offers.stream().map(RequestJson::of).toList());
    return json;
  }

  private ObjectNode list(Params query, Person person) {
    var views = viewing.list(person, query.text("all").equals("true"));
    var json =
        Json.object()
            .put("user", person.name())
            .put("omitted", Math.max(0, views.size() - MOST_LISTED));
    json.putArray("requests")
        .addAll(
            views.stream().limit(MOST_LISTED).map(view -> RequestJson.of(view, person)).toList());
    return json;
  }

  private ObjectNode show(Params query, StoredRequest stored, Person person) {
    try {
      var after = query.find("after");
      var view =
          after.isPresent()
              ? viewing.awaitNews(stored, person, after.get(), LONGEST_WAIT)
              : viewing.view(stored, person);
      var json = RequestJson.of(view, person);
      if (after.isEmpty()) {
        viewing.rulesOf(view).ifPresent(rules -> json.set("rules", RuleJson.of(rules)));
      }
      return json;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Unavailable("The hub is stopping", e);
    }
  }

  private ObjectNode ask(byte[] body, Person person) {
    var json =
        parse(
            body,
            "fleet",
            "member",
            "role",
            "namespace",
            "clusterWide",
            "duration",
            "reason",
            "policy");
    var terms =
        new RequestTerms(
            new MemberName(name(json, "member", Names::isDnsSubdomain)),
            required(json, "role"),
            RequestTerms.scope(
                text(json, "namespace").orElse(null), json.path("clusterWide").booleanValue()),
            GoDuration.parse("duration", required(json, "duration")),
            required(json, "reason"));
    var fleet = new FleetName(name(json, "fleet", Names::isDnsLabel));
    var made = asking.ask(person, fleet, terms, text(json, "policy"));
    return RequestJson.of(viewing.view(made, person), person);
  }

  /** A field that is not known may have been meant to narrow the request, and is refused. */
  private static JsonNode parse(byte[] body, String... fields) {
    try {
      var json = body.length == 0 ? Json.object() : STRICT.readTree(body);
      if (!json.isObject()) {
        throw new Refusal(400, "The body must be a JSON object");
      }
      for (var field : json.properties()) {
        if (!List.of(fields).contains(field.getKey())) {
          throw new InvalidSpecException(
              field.getKey(), "is no field; the fields are " + String.join(", ", fields));
        }
      }
      return json;
    } catch (IOException _) {
      throw new Refusal(400, "The body is not valid JSON");
    }
  }

  private static Optional<String> text(JsonNode json, String field) {
    if (json.hasNonNull(field) && !json.get(field).isTextual()) {
      throw new InvalidSpecException(field, "must be a string");
    }
    return Optional.ofNullable(json.path(field).textValue());
  }

  private static String required(JsonNode json, String field) {
    return text(json, field).orElseThrow(() -> new InvalidSpecException(field, "is required"));
  }

  private static String name(JsonNode json, String field, Predicate<String> isName) {
    return Optional.of(required(json, field))
        .filter(isName)
        .orElseThrow(() -> new InvalidSpecException(field, "is not the name of a " + field));
  }
}
