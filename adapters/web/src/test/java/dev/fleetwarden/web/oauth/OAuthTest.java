package dev.fleetwarden.web.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fleetwarden.application.access.signin.TokenCleaner;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.OAuthClient;
import dev.fleetwarden.domain.access.signin.Pkce;
import dev.fleetwarden.domain.access.signin.SignInRequest;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.web.http.Params;
import dev.fleetwarden.web.site.TestSite;
import dev.fleetwarden.web.site.Visitor;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OAuthTest {
  private static final String VERIFIER = "v".repeat(43);

  @AutoClose private TestSite site;
  @AutoClose private Visitor visitor;

  @BeforeEach
  void start(@TempDir Path folder) {
    site = new TestSite(folder);
    visitor = site.visitor();
  }

  @Test
  void discoveryIsServedAtTheRootAndBelowEachMemberWithNoToken() throws IOException {
    for (var prefix : List.of("", "/clusters/fleet/one")) {
      var document = Json.MAPPER.readTree(visitor.get(prefix + ServerMetadata.PATH).body());
      assertThat(document.path("issuer").asText()).isEqualTo(site.hub.origin());
      assertThat(document.path("token_endpoint").asText()).isEqualTo(site.hub.at("/oauth/token"));
      assertThat(document.path("code_challenge_methods_supported")).hasToString("[\"S256\"]");
    }
  }

  @Test
  void theRootRedirectsOnlyABrowser() {
    assertThat(Visitor.location(visitor.get("/", "Accept", "text/html")))
        .isEqualTo(site.hub.at("/console/"));
    assertThat(visitor.get("/").headers().firstValue("Content-Type"))
        .hasValue("text/plain; charset=utf-8");
  }

  @Test
  void theBasicChallengeNeedsTheCsrfHeader() {
    var challenged = visitor.get(authorize(OAuthClient.CHALLENGING), "X-CSRF-Token", "1");
    assertThat(challenged.statusCode()).isEqualTo(401);
    assertThat(challenged.headers().firstValue("WWW-Authenticate"))
        .hasValue("Basic realm=\"openshift\"");

    var warned =
        visitor.get(
            authorize(OAuthClient.CHALLENGING), "Authorization", basic("ann", TestSite.PASSWORD));
    assertThat(warned.statusCode()).isEqualTo(401);
    assertThat(warned.headers().map()).containsKey("warning").doesNotContainKey("www-authenticate");
  }

  @Test
  void aReplayedCodeIsRefusedAndEndsWhatItBought() throws IOException {
    var code = code("zoë");
    var token = tokenIn(redeem(code, VERIFIER));
    assertThat(site.owner(token)).hasValue("zoë");

    assertThat(redeem(code, VERIFIER).body()).contains("invalid_grant");
    assertThat(site.owner(token)).isEmpty();
  }

  @Test
  void parametersKeepTheirOrderAndCaseAndARepeatedOneIsRefused() {
    assertThat(Params.decode("b=%C3%AB&B=1+2&a=").encode()).isEqualTo("b=%C3%AB&B=1+2");
    assertThatThrownBy(() -> Params.decode("a=&b=2&a=1"))
        .hasMessage("The parameter a is given twice");
    assertThatThrownBy(() -> Params.decode("a=%C3")).hasMessageContaining("not well encoded");
  }

  @Test
  void aWrongVerifierSpendsTheCode() {
    var code = code("ann");
    assertThat(redeem(code, "w".repeat(43)).body()).contains("invalid_grant");
    assertThat(redeem(code, VERIFIER).body()).contains("invalid_grant");
    assertThat(redeem(code("ann"), "").body()).contains("invalid_grant");
    assertThat(site.sessions.all()).isEmpty();
  }

  @Test
  void aCodeIsGoodOnlyForItsClientAndRedirectAndIsNoToken() {
    for (var change :
        Map.of("client_id", OAuthClient.CLI.id(), "redirect_uri", site.hub.at("/")).entrySet()) {
      var form = exchange(code("ann"), VERIFIER).with(change.getKey(), change.getValue());
      assertThat(visitor.post("/oauth/token", form.encode()).body()).contains("invalid_grant");
    }
    assertThat(site.owner(new BearerToken(code("ann")))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "CONSOLE, https://elsewhere.invalid/console/callback",
    "CONSOLE, HUB/console/callback/",
    "CONSOLE, HUB/console/callback?next=x",
    "CONSOLE, HUB/console/callback/../../clusters/fleet/one",
    "CONSOLE, HUB@elsewhere.invalid/console/callback",
    "BROWSER, HUB/console/callback",
    "CHALLENGING, http://127.0.0.1:1234/callback",
    "CLI, http://127.0.0.1.elsewhere.invalid/callback",
    "CLI, http://127.0.0.1:80@elsewhere.invalid/callback",
    "CLI, http://127.0.0.1:1234/callback#x",
  })
  void aForeignRedirectIsRefusedInPlace(OAuthClient client, String redirect) {
    var params = request(client).with("redirect_uri", redirect.replace("HUB", site.hub.origin()));
    var answer =
        visitor.get(
            "/oauth/authorize?" + params.encode(),
            "X-CSRF-Token",
            "1",
            "Authorization",
            basic("ann", TestSite.PASSWORD));
    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(answer.body()).contains("redirect_uri");
    assertThat(site.codes.all()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "code_challenge_method, plain",
    "code_challenge, ''",
    "response_type, token",
    "scope, user:info",
    "client_id, mine"
  })
  void aWeakerFlowIsRefused(String name, String value) {
    var answer =
        visitor.get("/oauth/authorize?" + request(OAuthClient.CLI).with(name, value).encode());
    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(answer.body()).contains(name.replace("_method", ""));
  }

  @Test
  void codesAndTokensExpireAndAreSwept() {
    var token = site.token("ann");
    var late = code("ann");
    code("bob");
    site.advance(Duration.ofMinutes(5));
    assertThat(redeem(late, VERIFIER).body()).contains("invalid_grant");
    assertThat(site.owner(token)).hasValue("ann");

    site.advance(Duration.ofHours(24).minusMinutes(5));
    assertThat(site.owner(token)).isEmpty();
    var fresh = site.token("bob");
    try (var tokenCleaner = new TokenCleaner(site.signOut, site.sharedTokens, site.clock())) {
      tokenCleaner.start();
      await().until(() -> site.sessions.all().size() == 1 && site.codes.all().isEmpty());
    }
    assertThat(site.owner(fresh)).hasValue("bob");
  }

  @Test
  void failedSignInsAreSlowedEvenForTheRightPassword() {
    for (int attempt = 0; attempt < 5; attempt++) {
      assertThat(challenge("ann", "guess").statusCode()).isEqualTo(401);
    }
    var slowed = challenge("ann", TestSite.PASSWORD);
    assertThat(slowed.statusCode()).isEqualTo(429);
    assertThat(slowed.headers().firstValue("Retry-After")).isPresent();
    assertThat(challenge("bob", TestSite.PASSWORD).statusCode()).isEqualTo(302);

    site.advance(Duration.ofSeconds(2));
    assertThat(challenge("ann", TestSite.PASSWORD).statusCode()).isEqualTo(302);
  }

  @ParameterizedTest
  @ValueSource(strings = {"https://elsewhere.invalid", "null", ""})
  void aCrossSiteFormPostDoesNothing(String origin) {
    visitor.signInToConsole("/console/", "ann");
    var headers = origin.isEmpty() ? new String[0] : new String[] {"Origin", origin};
    var form = Params.NONE.with("username", "bob").with("password", TestSite.PASSWORD).encode();
    for (var target :
        List.of(authorize(OAuthClient.CONSOLE), "/console/sign-out", "/console/api/kubeconfig")) {
      assertThat(visitor.post(target, form, headers).statusCode()).as(target).isEqualTo(403);
    }
    assertThat(site.codes.all()).isEmpty();
    assertThat(visitor.get("/console/api/me").body()).contains("\"ann\"");
  }

  @Test
  void aCodeCannotBePlantedInAnotherBrowser() {
    var form = Params.NONE.with("username", "bob").with("password", TestSite.PASSWORD).encode();
    var callback =
        Visitor.location(
            visitor.post(
                Visitor.location(visitor.get("/console/")), form, "Origin", site.hub.origin()));
    try (var other = site.visitor()) {
      assertThat(other.get(callback).statusCode()).isEqualTo(400);
      assertThat(other.get("/console/api/me").statusCode()).isEqualTo(401);
    }
  }

  @Test
  void theTokenPageShowsAWorkingTokenOnce() {
    var form = Params.NONE.with("username", "ann").with("password", TestSite.PASSWORD).encode();
    var display =
        Visitor.location(
            visitor.post(
                Visitor.location(visitor.get("/oauth/token/request")),
                form,
                "Origin",
                site.hub.origin()));
    var page = visitor.get(display);
    var token =
        new BearerToken(
            Pattern.compile("sha256~[\\w-]+")
                .matcher(page.body())
                .results()
                .findFirst()
                .orElseThrow()
                .group());
    assertThat(page.headers().firstValue("Cache-Control")).hasValue("no-store");

    assertThat(visitor.get(display).statusCode()).isEqualTo(400);
    assertThat(site.owner(token)).hasValue("ann");
  }

  @Test
  void aCommandLineSignsInThroughTheBrowserAndRevokes() {
    var form = Params.NONE.with("username", "ann").with("password", TestSite.PASSWORD).encode();
    try (var remote = site.remote()) {
      var token =
          remote.signIn(
              page -> {
                var back =
                    Visitor.location(
                        visitor.post(page.toString(), form, "Origin", site.hub.origin()));
                assertThat(visitor.get(back.replace("state=", "state=x")).statusCode())
                    .isEqualTo(400);
                assertThat(visitor.get(back).body()).contains("signed in");
              });
      assertThat(site.owner(token)).hasValue("ann");
      remote.revoke(token);
      assertThat(site.owner(token)).isEmpty();
    }
  }

  @Test
  void signingOutEverywhereAlsoEndsASignInUnderWay() {
    var tokens = List.of(site.token("ann"), site.token("ann"), site.token("bob"));
    var pending = code("ann");
    assertThat(site.signOut.everywhere("ann")).isEqualTo(2);
    assertThat(tokens).map(token -> site.owner(token).orElse("")).containsExactly("", "", "bob");
    assertThat(redeem(pending, VERIFIER).body()).contains("invalid_grant");
  }

  @Test
  void anOversizedHeaderOrFormIsRefused() throws IOException {
    assertThat(visitor.rawStatus("GET /", "X-Padding: " + "x".repeat(33 << 10))).isEqualTo(431);
    assertThat(visitor.rawStatus("POST /oauth/token", "Content-Length: 20000")).isEqualTo(413);
  }

  @Test
  void aRenewedCertificateIsServedWithNoRestart() {
    var renewed = site.renewCertificate();
    await()
        .untilAsserted(
            () -> {
              try (var fresh = site.visitor()) {
                assertThat(fresh.get("/").sslSession().orElseThrow().getPeerCertificates()[0])
                    .isEqualTo(renewed);
              }
            });
  }

  private Params request(OAuthClient client) {
    return new Authorization(
            new SignInRequest(client, client.redirect(site.hub), Pkce.of(VERIFIER)), "")
        .params();
  }

  private String authorize(OAuthClient client) {
    return "/oauth/authorize?" + request(client).encode();
  }

  private HttpResponse<String> challenge(String user, String password) {
    return visitor.get(
        authorize(OAuthClient.CHALLENGING),
        "X-CSRF-Token",
        "1",
        "Authorization",
        basic(user, password));
  }

  private String code(String user) {
    return Visitor.query(Visitor.location(challenge(user, TestSite.PASSWORD))).require("code");
  }

  private Params exchange(String code, String verifier) {
    return Params.NONE
        .with("grant_type", "authorization_code")
        .with("client_id", OAuthClient.CHALLENGING.id())
        .with("redirect_uri", OAuthClient.CHALLENGING.redirect(site.hub))
        .with("code", code)
        .with("code_verifier", verifier);
  }

  private HttpResponse<String> redeem(String code, String verifier) {
    return visitor.post("/oauth/token", exchange(code, verifier).encode());
  }

  private static BearerToken tokenIn(HttpResponse<String> answer) throws IOException {
    return new BearerToken(Json.MAPPER.readTree(answer.body()).path("access_token").asText());
  }

  private static String basic(String user, String password) {
    return okhttp3.Credentials.basic(user, password, UTF_8);
  }
}
