package dev.fleetwarden.web.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.application.project.SelfService;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.project.ProjectDetails;
import dev.fleetwarden.domain.request.RequestRefused;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.JsonBody;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.WebResponse;
import dev.fleetwarden.web.project.ProjectAudit;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code oc new-project} and {@code oc delete project}. */
record ProjectRequests(SelfService selfService, MemberRelay relay) {
  private static final String REQUESTS = "/apis/" + ProjectJson.VERSION + "/projectrequests";
  private static final Pattern PROJECT =
      Pattern.compile("/apis/project\\.openshift\\.io/v1/projects/([^/]+)");
  private static final int BODY_LIMIT = 64 << 10;

  /** Shorter than any proxy's or client's patience. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(25);

  private record ProjectRequest(
      @Nullable Named metadata, @Nullable String displayName, @Nullable String description) {}

  private record Named(@Nullable String name) {}

  private record DeleteOptions(@Nullable List<String> dryRun) {}

  boolean areOffered(MemberCall memberCall) {
    return selfService.offers().offersAnything(memberCall.member(), memberCall.person());
  }

  Optional<WebResponse> answer(MemberCall memberCall) {
    var path = memberCall.path().rest();
    var project = PROJECT.matcher(path);
    try {
      if (project.matches() && memberCall.call().method().equals("DELETE")) {
        return Optional.of(delete(memberCall, project.group(1)));
      }
      return path.equals(REQUESTS) && !isOpenShiftsOwn(memberCall)
          ? Optional.of(request(memberCall))
          : Optional.empty();
    } catch (RequestRefused e) {
      throw Refusal.of(e);
    }
  }

  /**
   * A member that runs OpenShift makes projects by its own rules, until a policy of ours offers
   * some.
   */
  private boolean isOpenShiftsOwn(MemberCall memberCall) {
    return selfService.offers().on(memberCall.member()).isEmpty()
        && relay.serves(memberCall, ProjectJson.VERSION);
  }

  private BufferedResponse request(MemberCall memberCall) {
    var call = memberCall.call();
    if (!call.method().equals("POST")) {
      call.only("GET");
      var _ = selfService.offers().choose(memberCall.member(), memberCall.person());
      return ApiStatus.success();
    }
    var asked = JsonBody.view(call, BODY_LIMIT, ProjectRequest.class);
    var offer = selfService.offers().choose(memberCall.member(), memberCall.person());
    var name = Optional.ofNullable(asked.metadata()).map(Named::name).orElse("");
    boolean dryRun = call.query().find("dryRun").isPresent();
    try {
      var details =
          ProjectDetails.requested(
              name,
              requireNonNullElse(asked.displayName(), ""),
              requireNonNullElse(asked.description(), ""),
              memberCall.person().name());
      var id = selfService.requesting().run(offer, details, dryRun);
      if (!dryRun) {
        ProjectAudit.requested(memberCall.person(), id);
      }
      return BufferedResponse.json(
          201,
          dryRun
              ? Json.manifest(ProjectJson.VERSION, "Project", name)
              : ProjectJson.of(
                  selfService
                      .members()
                      .awaitUsable(memberCall.member(), offer, id, LONGEST_WAIT)
                      .orElseThrow(() -> notYet(memberCall, id))));
    } catch (InvalidSpecException e) {
      return ApiStatus.invalid("ProjectRequest", name, e);
    }
  }

  private Refusal notYet(MemberCall memberCall, PolicyId id) {
    var state =
        selfService.offers().projectsOf(memberCall.person()).stream()
            .filter(project -> project.id().equals(id))
            .map(project -> " (" + project.readiness().message() + ")")
            .findFirst()
            .orElse("");
    return new Refusal(
        504,
        "The project \"%s\" is yours, but it is not ready on %s yet%s. The hub goes on trying"
            .formatted(id.name(), memberCall.member(), state));
  }

  private BufferedResponse delete(MemberCall memberCall, String name) {
    var call = memberCall.call();
    var inBody = JsonBody.view(call, BODY_LIMIT, DeleteOptions.class).dryRun();
    boolean dryRun =
        call.query().find("dryRun").isPresent() || (inBody != null && !inBody.isEmpty());
    selfService.deleting().run(memberCall.member(), name, memberCall.person(), dryRun);
    return ApiStatus.success();
  }
}
