package dev.fleetwarden.web.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fleetwarden.application.access.GatewayAudit;
import dev.fleetwarden.application.cluster.Endpoint;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.gateway.RequestInfo;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.fleet.ConnectionState;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.web.client.HttpRemoteHub;
import dev.fleetwarden.web.site.StubMember;
import dev.fleetwarden.web.site.TestSite;
import dev.fleetwarden.web.site.Visitor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The members here are stubs that misbehave on request, and that share a host by path prefix. */
class GatewayTest {
  private static final String ONE = "/clusters/fleet/one";

  private final List<HttpExchange> seen = new CopyOnWriteArrayList<>();
  private HttpServer members;
  @AutoClose private TestSite site;
  @AutoClose private Visitor visitor;
  private BearerToken token;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    members = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    members.createContext("/", this::answer);
    members.start();
    site = new TestSite(folder);
    site.enrol("fleet", "one", server("one"), Member.Feature.GATEWAY);
    site.enrol("fleet", "closed", server("closed"));
    site.enrol("other", "two", server("two"), Member.Feature.GATEWAY);
    site.group("fleet", "shop", "ann");
    visitor = site.visitor();
    token = site.token("ann");
  }

  @AfterEach
  void stop() {
    members.stop(0);
  }

  @Test
  void theMemberSeesItsOwnCredentialAndTheSignedInUserAlone() throws IOException {
    int status =
        visitor.rawStatus(
            "GET " + ONE + "/api/v1/pods?labelSelector=a%3Db",
            "authorization: bearer " + token.value(),
            "Impersonate_User: admin",
            "X-Remote-User: admin",
            "Connection: Impersonate-User, Impersonate-Group",
            "Sec-WebSocket-Protocol: base64url.bearer.authorization.k8s.io.abc",
            "Cookie: a=b");

    assertThat(status).isEqualTo(200);
    var request = seen.getFirst();
    assertThat(request.getRequestURI()).hasToString("/k8s/one/api/v1/pods?labelSelector=a%3Db");
    var headers = new TreeMap<>(request.getRequestHeaders());
    headers.keySet().removeAll(Set.of("Host", "User-agent", "Accept-encoding"));
    assertThat(headers)
        .isEqualTo(
            Map.of(
                "Authorization", List.of("Bearer " + TestSite.MEMBER_TOKEN),
                "Connection", List.of("Keep-Alive"),
                "X-forwarded-for", List.of("127.0.0.1"),
                "Impersonate-user", List.of("ann"),
                "Impersonate-group", List.of("shop")));
  }

  @Test
  void aRequestToActAsAnotherIsRefusedAndNotRunAsTheCaller() throws IOException {
    for (var header :
        List.of(
            "Impersonate-User: nobody",
            "Impersonate-User: ann",
            "IMPERSONATE-GROUP: system:masters",
            "impersonate-uid: 1",
            "iMpErSoNaTe-ExTrA-scopes:")) {
      assertThat(
              visitor.rawStatus(
                  "DELETE " + ONE + "/api/v1/namespaces/a/configmaps/x",
                  "Authorization: Bearer " + token.value(),
                  header))
          .as(header)
          .isEqualTo(403);
    }
    assertThat(seen).isEmpty();
  }

  @Test
  void aMembersHostServesThatMemberAndNothingOfTheHubs() throws IOException {
    var bearer = "Authorization: Bearer " + token.value();
    var cookie = "Cookie: __Host-fleetwarden-session=" + token.value();
    for (var path :
        List.of(
            "/",
            "/console",
            "/console/",
            "/console/api/me",
            "/console/assets/app.js",
            "/clusters",
            "/oauth/token/request",
            "/oauth2callback/oidc",
            "/api")) {
      assertThat(onOwnHost(path, cookie, "Accept: text/html"))
          .as(path)
          .containsPattern("^HTTP/1.1 40[01]")
          .contains("Content-Security-Policy: sandbox")
          .doesNotContain("Set-Cookie", "text/html");
    }
    assertThat(onOwnHost("/clusters", bearer)).startsWith("HTTP/1.1 400");
    assertThat(onOwnHost("/../closed/api", bearer)).startsWith("HTTP/1.1 400");
    assertThat(seen).isEmpty();

    assertThat(onOwnHost("/clusters/other/two/script", bearer, cookie))
        .contains("Content-Security-Policy: sandbox")
        .doesNotContain("Set-Cookie");
    assertThat(seen.getFirst().getRequestURI()).hasToString("/k8s/one/clusters/other/two/script");
    assertThat(onOwnHost("/redirect?/k8s/one/apis", bearer)).contains("Location: /apis\r\n");
    // On a host of its own, such a location would name another server.
    assertThat(onOwnHost("/redirect?/k8s/one//elsewhere.test", bearer)).startsWith("HTTP/1.1 502");
  }

  private String onOwnHost(String path, String... headers) throws IOException {
    try (var socket =
        visitor.rawAt("One.fleet." + TestSite.MEMBER_DOMAIN, "GET " + path, headers)) {
      return Visitor.head(socket);
    }
  }

  @Test
  void noSpellingOfAPathLeavesTheMember() throws IOException {
    for (var rest :
        List.of(
            "/../closed/api",
            "/api/../../closed/api",
            "/%2e%2e/closed/api",
            "/.%2E/closed/api",
            "/..%2fclosed/api",
            "/api%2F..%2F..%2Fclosed",
            "/%252e%252e/closed",
            "/..;/closed/api",
            "/..%5cclosed",
            "/..\\closed",
            "//closed/api",
            "/%c0%ae%c0%ae/closed",
            "/api%00",
            "%2f..%2fclosed/api",
            ";x/api",
            "/./api")) {
      assertThat(visitor.rawStatus("GET " + ONE + rest, "Authorization: Bearer " + token.value()))
          .as(rest)
          .isEqualTo(400);
    }
    assertThat(seen).isEmpty();
  }

  @Test
  void aMemberWithoutGatewayLooksLikeNoMemberAtAll() {
    var closed = get("/clusters/fleet/closed/api");
    var absent = get("/clusters/fleet/absent/api");
    assertThat(closed.statusCode()).isEqualTo(404);
    assertThat(closed.body().replace("closed", "absent")).isEqualTo(absent.body());
    assertThat(get("/clusters").body()).contains("\"one\"").doesNotContain("closed");
    assertThat(seen).isEmpty();
  }

  @Test
  void onlyABearerTokenOpensTheGateway() {
    visitor.signInToConsole("/console/", "ann");
    assertThat(visitor.get(ONE + "/api").statusCode()).isEqualTo(401);
    assertThat(
            visitor
                .get(ONE + "/api", "Authorization", "Bearer " + token.name().value())
                .statusCode())
        .isEqualTo(401);
    assertThat(seen).isEmpty();
  }

  @Test
  void anotherFleetsGroupGivesNothing() {
    site.group("other", "sre", "ann");
    get(ONE + "/api");
    get("/clusters/other/two/api");
    assertThat(seen)
        .map(request -> request.getRequestHeaders().get("Impersonate-Group"))
        .containsExactly(List.of("shop"), List.of("sre"));
  }

  @Test
  void aMembersScriptIsSandboxedAndSetsNoCookie() {
    var answer = get(ONE + "/script");
    assertThat(answer.body()).contains("<script>");
    assertThat(answer.headers().allValues("Content-Security-Policy")).containsExactly("sandbox");
    assertThat(answer.headers().allValues("X-Content-Type-Options")).containsExactly("nosniff");
    assertThat(answer.headers().map())
        .doesNotContainKeys("set-cookie", "service-worker-allowed", "access-control-allow-origin");
    assertThat(get("/clusters/fleet/absent").headers().allValues("Content-Security-Policy"))
        .containsExactly("sandbox");
  }

  @Test
  void aMemberRedirectsOnlyWithinItself() {
    assertThat(Visitor.location(get(ONE + "/redirect?/k8s/one/apis"))).isEqualTo(ONE + "/apis");
    assertThat(get(ONE + "/redirect?/k8s/closed/apis").statusCode()).isEqualTo(502);
    assertThat(get(ONE + "/redirect?" + site.hub.at("/k8s/one/apis")).statusCode()).isEqualTo(502);
    assertThat(seen).hasSize(3);
  }

  @Test
  void aBodyPastTheLimitNeverReachesTheMember() throws IOException {
    var authorization = "Bearer " + token.value();
    assertThat(
            visitor.rawStatus(
                "POST " + ONE + "/api",
                "Authorization: " + authorization,
                "Content-Length: " + ((3 << 20) + 1)))
        .isEqualTo(413);
    assertThat(seen).isEmpty();
    assertThat(
            visitor
                .post(ONE + "/count", "x".repeat(3 << 20), "Authorization", authorization)
                .body())
        .isEqualTo("" + (3 << 20));
  }

  @Test
  void loginLearnsOfAnOutageOnlyInThePersonsOwnFleets() {
    var gone = new ConnectionState.Down(ConnectionState.Cause.SECRET_NOT_FOUND, "gone");
    site.refuse("fleet", "down", gone);
    site.refuse("other", "theirs", gone);
    var endpoint =
        new Endpoint(site.hub.origin(), Optional.of(site.authority.root().certificatePem()));

    try (var hub = new HttpRemoteHub(site.hub, endpoint)) {
      var usable = hub.usableMembers(token).orElseThrow();

      assertThat(usable.missed()).containsExactly(MemberId.of("fleet", "down"));
      assertThat(usable.speaksFor(MemberId.of("fleet", "closed"))).isTrue();
      assertThat(usable.speaksFor(MemberId.of("fleet", "down"))).isFalse();
      // A hub that has just started cannot know whether the person had a grant there.
      assertThat(usable.speaksFor(MemberId.of("other", "theirs"))).isFalse();
    }
    assertThat(get("/clusters").body()).doesNotContain("other", "theirs");
  }

  @Test
  void whoCanIsForThoseWhoMayReviewAccess() {
    var path =
        ONE + "/apis/authorization.openshift.io/v1/namespaces/payments/localresourceaccessreviews";
    var review = "{\"verb\": \"get\", \"resource\": \"secrets\"}";
    assertThat(visitor.post(path, review, "Authorization", "Bearer " + token.value()).statusCode())
        .isEqualTo(403);
    site.group("fleet", "sre", "ann");
    assertThat(visitor.post(path, review, "Authorization", "Bearer " + token.value()).body())
        .contains("\"groups\":[\"shop\",\"sre\",\"system:masters\"]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sign-out", "htpasswd", "group", "gateway", "expiry"})
  void aStreamArrivesPieceByPieceAndIsCutWhenItsRightIsLost(String loss) throws IOException {
    try (var stream =
        visitor.stream(ONE + "/follow", "Authorization", "Bearer " + token.value()).body()) {
      for (var line : List.of("first\n", "second\n")) {
        seen.getFirst().getResponseBody().write(line.getBytes(UTF_8));
        seen.getFirst().getResponseBody().flush();
        assertThat(stream.readNBytes(line.length())).asString(UTF_8).isEqualTo(line);
      }
      switch (loss) {
        case "sign-out" -> site.signOut.everywhere("ann");
        case "htpasswd" -> site.setUsers("bob");
        case "group" -> site.groups.clear();
        case "gateway" -> site.enrol("fleet", "one", server("one"));
        default -> site.advance(Duration.ofDays(1));
      }
      await()
          .atMost(Duration.ofSeconds(15))
          .untilAsserted(() -> assertThatThrownBy(stream::read).isInstanceOf(IOException.class));
    }
  }

  @Test
  void eachRequestIsAuditedOnceWhoeverAnswersIt() {
    get(ONE + "/api/v1/namespaces/a/configmaps/zo%C3%AB+1");
    get(ONE + "/apis/project.openshift.io/v1/projects");
    get(ONE + "/redirect?/k8s/closed/apis");
    get("/clusters/fleet/closed/api/v1/pods?watch=0;x&%77atch&watch=0");
    get("/clusters/Fleet/one/api");
    visitor.get(ONE + "/api/v1/secrets");

    awaitAudit(
        "ann fleet/one get configmaps zoë+1 200 ANSWERED",
        "ann fleet/one list projects.project.openshift.io  200 ANSWERED",
        "ann fleet/one get /redirect 502 ANSWERED",
        "ann fleet/closed watch pods  404 ANSWERED",
        "ann - get /clusters/Fleet/one/api 400 ANSWERED",
        "- fleet/one list secrets  401 ANSWERED");
  }

  @Test
  void aStreamIsAuditedWhenItStartsAndWhenItEnds() throws IOException {
    var log = ONE + "/api/v1/namespaces/a/pods/web/log/follow";
    var started = "ann fleet/one get pods/log web 200 STREAM_STARTED";
    try (var _ = visitor.stream(log, "Authorization", "Bearer " + token.value()).body()) {
      awaitAudit(started);
    }
    awaitAudit(started, started.replace("STARTED", "ENDED"));
  }

  @Test
  void aWriteIsAuditedThoughItsCallerDoesNotWaitForTheAnswer() throws IOException {
    try (var _ =
        visitor.raw(
            "DELETE " + ONE + "/api/v1/nodes/silent", "Authorization: Bearer " + token.value())) {
      await().until(() -> !seen.isEmpty());
    }
    await().atMost(Duration.ofSeconds(30)).until(() -> !site.audit.isEmpty());
    assertThat(site.audit)
        .singleElement()
        .satisfies(
            event -> {
              assertThat(event.request().verb()).isEqualTo("delete");
              assertThat(event.status()).isIn(499, 502);
            });
  }

  private void awaitAudit(String... lines) {
    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () -> assertThat(site.audit).map(GatewayTest::line).containsExactlyInAnyOrder(lines));
  }

  private static String line(GatewayAudit.Event event) {
    return "%s %s %s %s %d %s"
        .formatted(
            event.person().map(Person::name).orElse("-"),
            event.member().map(MemberId::toString).orElse("-"),
            event.request().verb(),
            switch (event.request()) {
              case RequestInfo.Resource asked -> asked.qualifiedResource() + " " + asked.name();
              case RequestInfo.NonResource asked -> asked.path();
            },
            event.status(),
            event.stage());
  }

  private HttpResponse<String> get(String path) {
    return visitor.get(path, "Authorization", "Bearer " + token.value());
  }

  private String server(String member) {
    return "http://127.0.0.1:" + members.getAddress().getPort() + "/k8s/" + member;
  }

  private void answer(HttpExchange exchange) throws IOException {
    if (exchange.getRequestURI().getPath().endsWith(StubMember.REVIEWS)) {
      var sent = exchange.getRequestHeaders();
      reply(
          exchange,
          201,
          StubMember.review(
              sent.getFirst("Impersonate-User"),
              sent.getOrDefault("Impersonate-Group", List.of())));
      return;
    }
    seen.add(exchange);
    var headers = exchange.getResponseHeaders();
    switch (exchange.getRequestURI().getPath().replaceFirst(".*/", "")) {
      case "follow" -> {
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().flush();
      }
      case "silent" -> {}
      case "count" -> reply(exchange, 200, "" + exchange.getRequestBody().readAllBytes().length);
      case "redirect" -> {
        headers.set("Location", exchange.getRequestURI().getQuery());
        reply(exchange, 302, "moved");
      }
      case "script" -> {
        headers.set("Content-Type", "text/html");
        headers.set("Content-Security-Policy", "script-src 'unsafe-inline'");
        headers.set("Set-Cookie", "__Host-fleetwarden-session=planted; Path=/; Secure");
        headers.set("Service-Worker-Allowed", "/");
        headers.set("Access-Control-Allow-Origin", "*");
        reply(exchange, 200, "<script>document.title = 'ran'</script>");
      }
      default -> reply(exchange, 200, "{}");
    }
  }

  private static void reply(HttpExchange exchange, int status, String body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.length());
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }
}
