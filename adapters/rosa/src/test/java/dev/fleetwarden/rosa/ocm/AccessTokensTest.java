package dev.fleetwarden.rosa.ocm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.fleetwarden.application.controlplane.ActionFailed;
import dev.fleetwarden.domain.controlplane.rosa.OcmCredentials;
import dev.fleetwarden.domain.fleet.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTokensTest {
  private final List<okhttp3.Request> grants = new ArrayList<>();
  private Instant now = Instant.parse("2027-01-01T00:00:00Z");

  @ParameterizedTest
  @CsvSource({
    "typ, Offline, true",
    "typ, Refresh, true",
    "token_use, refresh, true",
    "typ, Bearer, false",
    "sub, someone, false"
  })
  void aSignedTokenIsExchangedOnlyIfItSaysThatItIsForThat(
      String claim, String value, boolean exchanged) throws JOSEException {
    var jwt =
        new SignedJWT(
            new JWSHeader(JWSAlgorithm.HS256),
            new JWTClaimsSet.Builder().claim(claim, value).build());
    jwt.sign(new MACSigner(new byte[32]));

    var tokens = answering(jwt.serialize(), 200, "{'access_token':'new','token_type':'Bearer'}");

    assertThat(tokens.current()).isEqualTo(exchanged ? "new" : jwt.serialize());
  }

  @Test
  void anOpaqueTokenLastsAsLongAsItsGrantSays() {
    var tokens =
        answering("offline", 200, "{'access_token':'new','token_type':'bearer','expires_in':3600}");
    tokens.current();

    now = now.plusSeconds(3539);
    tokens.current();
    assertThat(grants).hasSize(1);

    now = now.plusSeconds(1);
    tokens.current();
    assertThat(grants).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      400 | {'error':'invalid_grant','error_description':'offline'} | invalid_grant
      400 | {'error':'no such token: offline'}                      | HTTP 400
      502 | <html>                                                  | HTTP 502
      200 | {'access_token':'two words','token_type':'Bearer'}      | HTTP 200
      """)
  void aFailureQuotesNoCredentialAndIsNotTriedAgainAtOnce(int status, String body, String cause) {
    var tokens = answering("offline", status, body);

    assertThatThrownBy(tokens::current).hasMessage("Signing in to OCM failed: " + cause);
    assertThatThrownBy(tokens::current).isInstanceOf(ActionFailed.class);
    assertThat(grants).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"400, FORBIDDEN", "401, FORBIDDEN", "408, UNREACHABLE", "429, UNREACHABLE"})
  void aBusyServerHasRefusedNoCredential(int status, Failure.Reason reason) {
    assertThatThrownBy(answering("offline", status, "{}")::current)
        .isInstanceOfSatisfying(
            ActionFailed.class, e -> assertThat(e.failure().reason()).isEqualTo(reason));
  }

  private AccessTokens answering(String token, int status, String body) {
    var json = OcmJson.parse(body.replace('\'', '"').getBytes(UTF_8));
    return new AccessTokens(
        OcmCredentials.from(Map.of("ocmToken", token, "ocmTokenUrl", "https://sso.invalid")),
        request -> {
          grants.add(request);
          return new OcmResponse(status, okhttp3.Headers.of(), json);
        },
        () -> now,
        Duration.ofSeconds(1));
  }
}
