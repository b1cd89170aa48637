package dev.fleetwarden.application.access.signin;

import static dev.fleetwarden.application.Await.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.signin.Session;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AuthenticatorTest extends SignInFixture {
  private static final Person ANN = person("ann", "sre");
  private static final Person DEMOTED = person("ann", "guests");
  private static final Duration DUE = Duration.ofMinutes(4);
  private static final Duration OVERDUE = Duration.ofMinutes(5);

  @Test
  void aTokenStandsForItsLifetime() {
    var token = token("ann");

    advance(LIFETIME.minusSeconds(1));
    assertThat(owner(token)).isPresent();
    advance(Duration.ofSeconds(1));
    assertThat(owner(token)).isEmpty();
    assertThat(owner(TokenCipher.newToken())).isEmpty();
  }

  @Test
  void aNewPasswordEndsItAtOnce() {
    var token = token("ann");

    passwords.set("ann", "another");

    assertThat(owner(token)).isEmpty();
  }

  @Test
  void aProviderThatIsNoLongerConfiguredVouchesForNobody() {
    var tokens = List.of(token("bob"), token(ANN));
    var bare =
        new Authenticator(
            sessions, sharedTokens, new Providers(Optional.empty(), Optional.empty()), clock);

    assertThat(tokens).map(bare::authenticate).containsOnly(Optional.empty());
  }

  @Test
  void theProviderIsAskedAgainEveryFourMinutesWithItsNewestEvidence() {
    var token = token(ANN);
    external.change("ann", DEMOTED);

    advance(DUE.minusSeconds(1));
    assertThat(owner(token)).hasValue(ANN);
    advance(Duration.ofSeconds(1));
    assertThat(owner(token)).hasValue(DEMOTED);
    advance(DUE);
    assertThat(owner(token)).hasValue(DEMOTED);
    assertThat(external.calls("confirm")).isEqualTo(2);
  }

  @Test
  void aRemovedOrRenamedAccountIsSignedOut() {
    var tokens = List.of(token(ANN), token(person("bob")));
    external.remove("ann");
    external.change("bob", person("robert"));

    advance(DUE);

    assertThat(tokens).map(this::owner).containsOnly(Optional.empty());
    assertThat(sessions.all()).isEmpty();
  }

  @Test
  void requestsOnManyReplicasAskOnceAndAllWaitForTheAnswer() {
    var token = token(ANN);
    external.change("ann", DEMOTED);
    advance(OVERDUE);
    var replicas = List.of(authenticator, replica());
    external.beforeNext("confirm", () -> soon().until(() -> sessions.calls("find") > 8));

    var found =
        IntStream.range(0, 8)
            .boxed()
            .gather(
                Gatherers.mapConcurrent(
                    8, i -> replicas.get(i % 2).authenticate(token).orElseThrow()));

    assertThat(found.map(Session::person)).containsOnly(DEMOTED);
    assertThat(external.calls("confirm")).isEqualTo(1);
  }

  @Test
  void aReplicaThatLosesTheClaimDoesNotAsk() {
    var token = token(ANN);
    advance(DUE);
    var rival = replica();
    sessions.beforeNext("replace", () -> rival.authenticate(token));

    assertThat(owner(token)).hasValue(ANN);
    assertThat(external.calls("confirm")).isEqualTo(1);
  }

  @Test
  void aConfirmationDoesNotReviveASignOut() {
    var token = token(ANN);
    advance(DUE);
    external.beforeNext("confirm", () -> signOut.end(token));

    assertThat(owner(token)).isEmpty();
    assertThat(sessions.all()).isEmpty();
  }

  @Test
  void aProviderThatIsDownIsTrustedForFiveMinutesAndEndsNothing() {
    var token = token(ANN);
    external.setDown(true);

    advance(DUE);
    assertThat(owner(token)).hasValue(ANN);
    advance(OVERDUE.minus(DUE));
    assertThatThrownBy(() -> owner(token)).isInstanceOf(Unavailable.class);

    external.setDown(false);
    advance(Duration.ofSeconds(30));
    assertThat(owner(token)).hasValue(ANN);
  }

  @Test
  void aClaimWhoseAnswerWasLostLapses() {
    var token = token(ANN);
    external.change("ann", DEMOTED);
    advance(DUE);
    sessions.timeOutNext("replace");

    assertThat(owner(token)).hasValue(ANN);
    assertThat(owner(token)).hasValue(ANN);
    advance(Duration.ofSeconds(30));
    assertThat(owner(token)).hasValue(DEMOTED);
  }

  @Test
  void aStoreThatIsDownSaysNeitherYesNorNo() {
    var token = token("ann");
    sessions.setDown(true);

    assertThatThrownBy(() -> owner(token)).isInstanceOf(Unavailable.class);
  }
}
