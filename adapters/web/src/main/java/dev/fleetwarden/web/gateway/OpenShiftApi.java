package dev.fleetwarden.web.gateway;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.fleetwarden.application.access.RightsCache;
import dev.fleetwarden.application.access.signin.SignOut;
import dev.fleetwarden.application.project.SelfService;
import dev.fleetwarden.application.quota.AppliedQuotas;
import dev.fleetwarden.domain.access.Question;
import dev.fleetwarden.domain.rbac.Subject;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.WebResponse;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The calls that {@code oc} makes and that a stock member does not serve. */
public final class OpenShiftApi {
  private static final String USER = "/apis/user.openshift.io/v1/users/~";
  private static final Pattern TOKEN =
      Pattern.compile("/apis/oauth\\.openshift\\.io/v1/(?:user)?oauthaccesstokens/([^/]+)");
  private static final String AUTHORIZATION = "authorization.openshift.io/v1";
  private static final Pattern WHO_CAN =
      Pattern.compile(
          "/apis/authorization\\.openshift\\.io/v1/(?:namespaces/([^/]+)/local)?resourceaccessreviews");
  private static final int REVIEW_LIMIT = 64 << 10;

  private final RightsCache rights;
  private final SignOut signOut;
  private final OpenShiftProjects projects;
  private final ProjectRequests projectRequests;
  private final ProcessedTemplates templates;
  private final OpenShiftDiscovery discovery;
  private final AppliedQuotaApi quotas;

  public OpenShiftApi(
      RightsCache rights,
      SignOut signOut,
      MemberRelay relay,
      SelfService selfService,
      TemplateProcessor processor,
      AppliedQuotas applied) {
    quotas = new AppliedQuotaApi(applied, relay);
    this.rights = rights;
    this.signOut = signOut;
    projects = new OpenShiftProjects(rights, relay, selfService.changes());
    projectRequests = new ProjectRequests(selfService, relay);
    templates = new ProcessedTemplates(processor, relay);
    discovery = new OpenShiftDiscovery(relay);
  }

  /** Nothing if the call is the member's to answer. */
  Optional<WebResponse> answer(MemberCall memberCall) {
    return memberCall.path().rest().contains(".openshift.io/")
        ? own(memberCall)
        : discovery.announce(memberCall);
  }

  private Optional<WebResponse> own(MemberCall memberCall) {
    var path = memberCall.path().rest().replace("%7E", "~");
    if (path.equals(USER)) {
      return Optional.of(user(memberCall));
    }
    var token = TOKEN.matcher(path);
    if (token.matches()) {
      return Optional.of(logOut(memberCall, token.group(1)));
    }
    var whoCan = WHO_CAN.matcher(path);
    if (whoCan.matches()) {
      return Optional.of(whoCan(memberCall, requireNonNullElse(whoCan.group(1), "")));
    }
    if (path.equals("/apis/" + AUTHORIZATION + "/subjectaccessreviews")) {
      return Optional.of(mayRequestProjects(memberCall));
    }
    return discovery
        .answer(memberCall)
        .or(() -> projectRequests.answer(memberCall))
        .or(() -> projects.answer(memberCall))
        .or(() -> quotas.answer(memberCall))
        .or(() -> templates.answer(memberCall));
  }

  /** An object of a kind of OpenShift's, whose models we do not ship. */
  static GenericKubernetesResourceBuilder object(String apiVersion, String kind) {
    return new GenericKubernetesResourceBuilder().withApiVersion(apiVersion).withKind(kind);
  }

  private static BufferedResponse user(MemberCall memberCall) {
    memberCall.call().only("GET");
    var user =
        object("user.openshift.io/v1", "User")
            .withNewMetadata()
            .withName(memberCall.person().name())
            .endMetadata()
            .addToAdditionalProperties("groups", memberCall.person().groups())
            .build();
    return BufferedResponse.json(200, user);
  }

  private BufferedResponse logOut(MemberCall memberCall, String name) {
    memberCall.call().only("DELETE");
    if (!name.equals(memberCall.token().name().value())) {
      throw new Refusal(403, "A token can only end itself");
    }
    signOut.end(memberCall.token());
    return ApiStatus.success();
  }

  /** {@code oc login} asks this of a user with no project, and saves nothing without an answer. */
  private BufferedResponse mayRequestProjects(MemberCall memberCall) {
    if (!"projectrequests".equals(review(memberCall).resource())) {
      throw new Refusal(400, "Ask authorization.k8s.io instead, as kubectl auth can-i does");
    }
    var answer = object(AUTHORIZATION, "SubjectAccessReviewResponse");
    return BufferedResponse.json(
        201,
        answer
            .addToAdditionalProperties("allowed", projectRequests.areOffered(memberCall))
            .build());
  }

  private BufferedResponse whoCan(MemberCall memberCall, String namespace) {
    var question = question(review(memberCall), namespace);
    var grantees =
        rights
            .require(memberCall.member())
            .whoCan(question, memberCall.person())
            .orElseThrow(
                () ->
                    new Refusal(
                        403,
                        "Asking who can takes the right to create "
                            + (namespace.isEmpty() ? "" : "local")
                            + "subjectaccessreviews.authorization.k8s.io"));
    boolean named = question instanceof Question.OnResource asked && asked.name().isPresent();
    var users = new TreeSet<String>();
    var groups = new TreeSet<String>();
    var others = new LinkedHashMap<String, String>();
    for (var grantee : grantees) {
      var subject = grantee.entitlement().subject();
      var names = grantee.entitlement().resourceNames();
      if (grantee.reason().isEmpty() && (named || names.isEmpty())) {
        (subject.kind() == Subject.Kind.GROUP ? groups : users).add(nameOf(subject));
      } else {
        others.putIfAbsent(
            nameOf(subject), grantee.reason().orElse("only " + String.join(", ", names)));
      }
    }
    others.keySet().removeIf(name -> users.contains(name) || groups.contains(name));
    var answer =
        object(AUTHORIZATION, "ResourceAccessReviewResponse")
            .addToAdditionalProperties(
                Map.of("namespace", namespace, "users", users, "groups", groups));
    if (!others.isEmpty()) {
      // The lists have no place for a reason. This field, misspelt in OpenShift's API, is printed.
      answer.addToAdditionalProperties(
          "evalutionError",
          others.entrySet().stream()
              .map(each -> each.getKey() + " (" + each.getValue() + ")")
              .collect(Collectors.joining("; ", "these can too: ", "")));
    }
    return BufferedResponse.json(201, answer.build());
  }

  private static String nameOf(Subject subject) {
    return subject.kind() == Subject.Kind.SERVICE_ACCOUNT
        ? "system:serviceaccount:" + subject.namespace() + ":" + subject.name()
        : subject.name();
  }

  private static Question question(Review review, String namespace) {
    var verb = requireNonNullElse(review.verb(), "");
    var target = requireNonNullElse(review.onUrl() ? review.path() : review.resource(), "");
    if (verb.isEmpty() || target.isEmpty()) {
      throw new Refusal(400, "A review needs a verb, and a resource or a path");
    }
    if (review.onUrl()) {
      return new Question.OnUrl(verb, target);
    }
    return new Question.OnResource(
        verb,
        requireNonNullElse(review.resourceAPIGroup(), ""),
        target,
        Optional.ofNullable(review.resourceName()).filter(name -> !name.isEmpty()),
        namespace.isEmpty() ? new Question.Where.ClusterWide() : new Question.Where.In(namespace));
  }

  private static Review review(MemberCall memberCall) {
    try {
      var tree = Json.parse(memberCall.call().only("POST").body(REVIEW_LIMIT));
      return Json.MAPPER.treeToValue(tree.isObject() ? tree : Json.object(), Review.class);
    } catch (IOException _) {
      throw new Refusal(400, "The review is not JSON");
    }
  }

  @JsonIgnoreProperties(ignoreUnknown = true)
  private record Review(
      @Nullable String verb,
      @Nullable String resourceAPIGroup,
      @Nullable String resource,
      @Nullable String resourceName,
      @JsonProperty("isNonResourceURL") boolean onUrl,
      @Nullable String path) {}
}
