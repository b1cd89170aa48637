package dev.fleetwarden.web.project;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.application.access.signin.Authenticator;
import dev.fleetwarden.application.project.SelfService;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.project.ProjectDetails;
import dev.fleetwarden.domain.request.RequestRefused;
import dev.fleetwarden.domain.status.Health;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.web.console.ConsoleSession;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.JsonBody;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.Section;
import dev.fleetwarden.web.http.WebRequest;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A person's projects, and the making of one, for the console. Names come from the sign-in alone.
 */
public record ProjectApi(PublicUrl hub, Authenticator authenticator, SelfService selfService)
    implements Section {
  private static final String PATH = "/console/api/projects";
  private static final int BODY_LIMIT = 16 << 10;

  private record Asked(
      @Nullable String fleet,
      @Nullable String policy,
      @Nullable String name,
      @Nullable String displayName,
      @Nullable String description) {}

  @Override
  public boolean covers(String path) {
    return path.equals(PATH);
  }

  @Override
  public BufferedResponse answer(WebRequest call) {
    var asked =
        call.method().equals("POST")
            ? Optional.of(JsonBody.view(call.postedFrom(hub), BODY_LIMIT, Asked.class))
            : Optional.<Asked>empty();
    var person =
        ConsoleSession.token(call)
            .flatMap(authenticator::authenticate)
            .orElseThrow(() -> new Refusal(401, "You are signed out"))
            .person();
    return BufferedResponse.json(
        200, asked.map(it -> make(it, person)).orElseGet(() -> list(call, person)));
  }

  @Override
  public BufferedResponse refuse(WebRequest call, Refusal refusal) {
    return BufferedResponse.json(refusal.status(), Map.of("message", refusal.reason()));
  }

  private ObjectNode list(WebRequest call, Person person) {
    call.only("GET");
    var json = Json.object();
    var offers = json.putArray("offers");
    for (var offer : selfService.offers().to(person)) {
      var members =
          offers
              .addObject()
              .put("fleet", offer.id().fleet().value())
              .put("policy", offer.id().name())
              .put("maxProjects", offer.maxProjects())
              .putArray("members");
      selfService
          .offers()
          .membersOf(offer)
          .forEach(member -> members.add(member.id().name().value()));
    }
    var projects = json.putArray("projects");
    for (var project : selfService.offers().projectsOf(person)) {
      var readiness = project.readiness();
      projects
          .addObject()
          .put("fleet", project.id().fleet().value())
          .put("name", project.id().name())
          .put("displayName", project.displayName())
          .put("requester", project.requester().orElse(null))
          .put("health", Words.pascalCase(Health.of(readiness)))
          .put("reason", readiness.reason())
          .put("message", readiness.message());
    }
    return json;
  }

  private ObjectNode make(Asked asked, Person person) {
    var name = requireNonNullElse(asked.name(), "");
    try {
      var offer =
          selfService
              .offers()
              .choose(
                  new FleetName(requireNonNullElse(asked.fleet(), "")),
                  requireNonNullElse(asked.policy(), ""),
                  person);
      var details =
          ProjectDetails.requested(
              name,
              requireNonNullElse(asked.displayName(), ""),
              requireNonNullElse(asked.description(), ""),
              person.name());
      var id = selfService.requesting().run(offer, details, false);
      ProjectAudit.requested(person, id);
      return Json.object().put("fleet", id.fleet().value()).put("name", id.name());
    } catch (InvalidSpecException e) {
      throw new Refusal(400, e.getMessage());
    } catch (RequestRefused e) {
      ProjectAudit.refused(person, e);
      throw Refusal.of(e);
    }
  }
}
