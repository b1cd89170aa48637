package dev.fleetwarden.application.access.signin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.OAuthClient;
import dev.fleetwarden.domain.access.signin.Rejection;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignInTest extends SignInFixture {
  @Test
  void aPasswordBuysACodeAndTheCodeAToken() {
    var code = code("ann");
    assertThat(owner(code)).isEmpty();

    var issued = redeem(code).orElseThrow();

    assertThat(issued.lifetime()).isEqualTo(LIFETIME);
    assertThat(owner(issued.token())).hasValue(person("ann"));
    assertThat(codes.all()).isEmpty();
  }

  @Test
  void theStoresHoldNeitherTheSecretsNorTheEvidence() {
    var code = code("ann");
    var grant = codes.all().getFirst();
    var token = redeem(code).orElseThrow().token();
    var session = sessions.all().getFirst();

    assertThat(grant + " " + session).doesNotContain(code.value(), token.value(), PASSWORD);
    assertThat(TokenCipher.open(session.sealedAssertion(), code)).isEmpty();
    assertThat(TokenCipher.open(session.sealedAssertion(), token).orElseThrow().evidence())
        .contains(PASSWORD);
  }

  @Test
  void aWrongPasswordOrAMissingProviderStoresNothing() {
    passwords.set("ann", PASSWORD);
    var theirs = external.visit(external.signInPage("state", VERIFIER, Set.of()), person("ann"));
    var bare =
        new SignIn(
            new Providers(Optional.empty(), Optional.empty()),
            codes,
            sessions,
            sharedTokens,
            LIFETIME,
            clock);

    assertThat(attempt("ann", "guess")).isInstanceOf(SignIn.Attempt.Refused.class);
    assertThat(bare.withPassword(REQUEST, "ann", PASSWORD, ADDRESS))
        .isInstanceOf(SignIn.Attempt.Refused.class);
    assertThatThrownBy(() -> bare.afterRedirect(REQUEST, theirs, VERIFIER))
        .isInstanceOf(Rejection.class);
    assertThatThrownBy(() -> signIn.afterRedirect(REQUEST, "made-up", VERIFIER))
        .isInstanceOf(Rejection.class);
    assertThat(codes.all()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"client", "redirect", "verifier"})
  void aWrongAttemptSpendsTheCode(String wrong) {
    var code = code("ann");

    var issued =
        signIn.redeem(
            code,
            wrong.equals("client") ? OAuthClient.CONSOLE : REQUEST.client(),
            wrong.equals("redirect") ? "http://127.0.0.1:2/callback" : REQUEST.redirect(),
            wrong.equals("verifier") ? "w".repeat(43) : VERIFIER);

    assertThat(issued).isEmpty();
    assertThat(redeem(code)).isEmpty();
    assertThat(sessions.all()).isEmpty();
  }

  @Test
  void aCodeLastsFiveMinutes() {
    var early = code("ann");
    var late = code("ann");

    advance(Duration.ofSeconds(299));
    assertThat(redeem(early)).isPresent();
    advance(Duration.ofSeconds(1));
    assertThat(redeem(late)).isEmpty();
  }

  @Test
  void aReplayEndsWhatTheCodeBoughtAndNothingElse() {
    var other = token("ann");
    var code = code("ann");
    var bought = redeem(code).orElseThrow().token();

    assertThat(redeem(code)).isEmpty();

    assertThat(owner(bought)).isEmpty();
    assertThat(owner(other)).isPresent();
  }

  @Test
  void aCodeThatAnotherReplicaTakesFirstBuysNothingHere() {
    var code = code("ann");
    codes.beforeNext("take", () -> codes.take(code.name()));

    assertThat(redeem(code)).isEmpty();
    assertThat(sessions.all()).isEmpty();
  }

  @Test
  void aCodeOutlastsAnOutage() {
    var code = code("ann");

    codes.setDown(true);
    assertThatThrownBy(() -> redeem(code)).isInstanceOf(Unavailable.class);

    codes.setDown(false);
    assertThat(redeem(code)).isPresent();
  }

  @Test
  void aRetryClearsAwayASignInWhoseTokenNeverArrived() {
    var code = code("ann");
    sessions.timeOutNext("add");
    assertThatThrownBy(() -> redeem(code)).isInstanceOf(Unavailable.class);
    assertThat(sessions.all()).hasSize(1);

    assertThat(redeem(code)).isEmpty();

    assertThat(sessions.all()).isEmpty();
  }

  @Test
  void anOutageCountsAsNoFailedSignIn() {
    codes.setDown(true);
    for (int i = 0; i < 6; i++) {
      assertThatThrownBy(() -> code("ann")).isInstanceOf(Unavailable.class);
    }
    codes.setDown(false);

    assertThat(attempt("ann", PASSWORD)).isInstanceOf(SignIn.Attempt.Granted.class);
  }

  @Test
  void aBurstGetsFiveGuessesAndThenEvenTheRightPasswordWaits() {
    passwords.set("ann", PASSWORD);

    var attempts =
        IntStream.range(0, 40)
            .boxed()
            .gather(Gatherers.mapConcurrent(40, i -> attempt("ann", "guess " + i)))
            .toList();

    assertThat(attempts).filteredOn(SignIn.Attempt.Refused.class::isInstance).hasSize(5);
    assertThat(attempt("ann", PASSWORD))
        .isEqualTo(new SignIn.Attempt.TooSoon(Duration.ofSeconds(1)));
    assertThat(passwords.guesses()).isEqualTo(5);
    advance(Duration.ofSeconds(1));
    assertThat(attempt("ann", PASSWORD)).isInstanceOf(SignIn.Attempt.Granted.class);
  }
}
