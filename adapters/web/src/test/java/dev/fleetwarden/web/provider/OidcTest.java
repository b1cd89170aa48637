package dev.fleetwarden.web.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.nimbusds.oauth2.sdk.TokenRequest;
import dev.fleetwarden.application.access.signin.Assertion;
import dev.fleetwarden.application.access.signin.Confirmation;
import dev.fleetwarden.application.access.signin.OidcSettings;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.signin.ClaimMapping;
import dev.fleetwarden.testkit.MockProviders;
import dev.fleetwarden.web.site.TestSite;
import dev.fleetwarden.web.site.Visitor;
import java.net.InetAddress;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import no.nav.security.mock.oauth2.token.DefaultOAuth2TokenCallback;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against mock-oauth2-server, an OpenID provider written by others. */
class OidcTest {
  private final Map<String, Object> claims = new ConcurrentHashMap<>();
  private final AtomicInteger asked = new AtomicInteger();

  @TempDir Path folder;

  @AutoClose("shutdown")
  private final MockOAuth2Server provider =
      new MockOAuth2Server(new OAuth2Config(false, null, null, true));

  @AutoClose private TestSite site;
  @AutoClose private Visitor visitor;

  @BeforeAll
  static void warmUp() throws Exception {
    var first = new MockOAuth2Server();
    first.start(InetAddress.getLoopbackAddress(), 0);
    MockProviders.warmUp(first.issuerUrl("default").uri());
    first.shutdown();
  }

  @Test
  void usersAndGroupsGetThePrefix() {
    start("sub", "oidc:");
    claims.put("groups", List.of("sre", "zoë's team"));

    assertThat(Visitor.location(signIn("1234"))).startsWith(site.hub.at("/console/callback"));
    assertThat(me().body())
        .contains("\"user\":\"oidc:1234\"", "[\"oidc:sre\",\"oidc:zoë's team\"]");
  }

  @Test
  void evenWithNoPrefixNothingOfSystemCanBeAsserted() {
    start("sub", "");
    claims.put(
        "groups", List.of("system:masters", " system:masters", "a\r\nImpersonate-Group: b", "sre"));

    assertThat(signIn("system:admin").statusCode()).isEqualTo(403);
    assertThat(signIn(" system:admin").statusCode()).isEqualTo(403);
    signIn("ann");
    assertThat(me().body()).contains("\"groups\":[\"sre\"]");
  }

  @Test
  void anAddressThatIsNotVerifiedNamesNobody() {
    start("email", "oidc:");
    claims.putAll(Map.of("email", "ann@example.com", "email_verified", false));
    assertThat(signIn("1").statusCode()).isEqualTo(403);

    claims.put("email_verified", true);
    signIn("1");
    assertThat(me().body()).contains("oidc:ann@example.com");
  }

  @ParameterizedTest
  @ValueSource(strings = {"aud", "iss", "nonce"})
  void aTokenMeantForAnotherIsRefused(String claim) {
    start("sub", "oidc:");
    claims.putAll(Map.of("groups", List.of(), claim, "another"));

    assertThat(signIn("ann").statusCode()).isEqualTo(403);
    assertThat(site.codes.all()).isEmpty();
  }

  @Test
  void theProviderIsAskedAgainWithinFiveMinutesAndOnlyOnce() {
    start("sub", "oidc:");
    claims.put("groups", List.of("sre"));
    signIn("ann");
    claims.put("groups", List.of("guests"));

    site.advance(Duration.ofMinutes(3));
    assertThat(me().body()).contains("oidc:sre");

    site.advance(Duration.ofMinutes(2));
    int before = asked.get();
    var answers =
        IntStream.range(0, 8).boxed().gather(Gatherers.mapConcurrent(8, _ -> me().body())).toList();
    assertThat(answers).allSatisfy(body -> assertThat(body).contains("[\"oidc:guests\"]"));
    int perExchange = before;
    assertThat(asked.get() - before).isEqualTo(perExchange);

    claims.put("sub", "someone else");
    site.advance(Duration.ofMinutes(5));
    assertThat(me().statusCode()).isEqualTo(401);
    assertThat(site.sessions.all()).isEmpty();
  }

  @Test
  void aRevokedRefreshTokenEndsTheSignIn() {
    var oidc = start("sub", "oidc:");
    var ann = new Person("oidc:ann", Set.of());
    assertThat(oidc.confirm(new Assertion(ann, "refresh withdrawn")))
        .isInstanceOf(Confirmation.Ended.class);
    assertThat(oidc.confirm(new Assertion(ann, "access token")))
        .isInstanceOf(Confirmation.Ended.class);
  }

  @Test
  void aProviderThatIsDownGrantsNothingAndEndsNothing() {
    start("sub", "oidc:");
    signIn("ann");
    provider.shutdown();

    site.advance(Duration.ofSeconds(250));
    assertThat(me().statusCode()).isEqualTo(200);
    site.advance(Duration.ofSeconds(50));
    assertThat(me().statusCode()).isEqualTo(503);
    assertThat(site.sessions.all()).hasSize(1);
  }

  private OidcProvider start(String userClaim, String prefix) {
    provider.start(InetAddress.getLoopbackAddress(), 0);
    var secret = folder.resolve("secret");
    var made = new AtomicReference<OidcProvider>();
    assertThatCode(() -> Files.writeString(secret, "s3cret\r\n")).doesNotThrowAnyException();
    site =
        new TestSite(
            folder,
            hub -> {
              made.set(
                  new OidcProvider(
                      new OidcSettings(
                          provider.issuerUrl("default").uri(),
                          "fleetwarden",
                          secret,
                          List.of(),
                          new ClaimMapping(userClaim, "groups", prefix),
                          Optional.empty()),
                      hub,
                      Map.of()));
              return Optional.of(made.get());
            });
    visitor = site.visitor();
    return made.get();
  }

  /** Returns the hub's answer to the provider's redirect, and follows it if it leads on. */
  private HttpResponse<String> signIn(String subject) {
    provider.enqueueCallback(
        new DefaultOAuth2TokenCallback("default", subject) {
          @Override
          public Map<String, Object> addClaims(TokenRequest request) {
            asked.incrementAndGet();
            return Map.copyOf(claims);
          }
        });
    var away =
        Visitor.location(visitor.get(Visitor.location(visitor.get("/console/")) + "&idp=oidc"));
    var back = visitor.get(Visitor.location(visitor.get(away)));
    back.headers().firstValue("Location").ifPresent(visitor::get);
    return back;
  }

  private HttpResponse<String> me() {
    return visitor.get("/console/api/access");
  }
}
