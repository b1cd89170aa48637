package dev.fleetwarden.application.access.signin;

import static dev.fleetwarden.application.Await.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.domain.access.signin.SharedRefreshToken;
import java.time.Duration;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A refresh token works once, so whichever one is the newest must never be lost. */
class RechecksTest extends SignInFixture {
  private static final Person ANN = person("ann", "sre");
  private static final Person DEMOTED = person("ann", "guests");
  private static final Duration OVERDUE = Duration.ofMinutes(5);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailureAfterTheRotationIsNoFreshWordAndLosesNothing(boolean shared) {
    var token = overdue(shared);

    external.setFailsAfterRotating(true);
    assertThatThrownBy(() -> owner(token)).hasMessage("no userinfo");
    external.setFailsAfterRotating(false);
    advance(Duration.ofSeconds(30));

    assertThat(replica().authenticate(token).map(Session::person)).hasValue(DEMOTED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAnswerThatTheHubCouldNotTakeIsStoredWhenItIsBack(boolean shared) {
    var token = overdue(shared);
    FakeRemote store = shared ? sharedStore : sessions;

    external.beforeNext("confirm", () -> store.setDown(true));
    assertThatThrownBy(() -> owner(token)).isInstanceOf(Unavailable.class);
    store.setDown(false);

    soon().until(() -> sessions.all().getFirst().person().equals(DEMOTED));
    advance(OVERDUE);
    assertThat(replica().authenticate(token)).isPresent();
  }

  @Test
  void aSlowAnswerIsStoredThoughItsClaimWasTakenOver() {
    var token = overdue(false);
    external.beforeNext(
        "confirm",
        () -> {
          var claimed = sessions.all().getFirst();
          sessions.replace(claimed, claimed.claimedForRecheck(clock.instant().plusSeconds(31)));
        });

    assertThat(owner(token)).hasValue(DEMOTED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRefusalOfEvidenceThatAnotherReplicaHasReplacedEndsNothing(boolean shared) {
    var token = overdue(shared);
    external.beforeNext(
        "confirm",
        () -> {
          advance(Duration.ofSeconds(30));
          assertThat(replica().authenticate(token)).isPresent();
        });

    assertThat(owner(token)).hasValue(DEMOTED);
    assertThat(external.calls("confirm")).isEqualTo(2);
  }

  @Test
  void signInsThatShareATokenAskOnceOnAllReplicas() {
    var tokens = List.of(overdue(true), overdue(true));
    var replicas = List.of(authenticator, replica());
    int before = sessions.calls("find");
    external.beforeNext("confirm", () -> soon().until(() -> sessions.calls("find") > before + 16));

    var found =
        IntStream.range(0, 8)
            .boxed()
            .gather(
                Gatherers.mapConcurrent(
                    8, i -> replicas.get(i % 2).authenticate(tokens.get(i / 4)).orElseThrow()));

    assertThat(found.map(Session::person)).containsOnly(DEMOTED);
    assertThat(external.calls("confirm")).isEqualTo(1);
  }

  @Test
  void aSignInThatIsNeverFinishedOrOvertakesARefreshEndsNoOther() {
    var token = overdue(true);
    external.beforeNext("confirm", () -> code(ANN));
    assertThat(owner(token)).hasValue(ANN);

    advance(OVERDUE);
    assertThat(owner(token)).hasValue(ANN);
  }

  @Test
  void codesThatAreRedeemedInAnyOrderGetTheNewestToken() {
    external.keepOneTokenForAUser();
    var codes = List.of(code(ANN), code(ANN));

    for (var token :
        codes.reversed().stream().map(code -> redeem(code).orElseThrow().token()).toList()) {
      advance(OVERDUE);
      assertThat(owner(token)).hasValue(ANN);
    }
  }

  @Test
  void aRefusalAlsoEndsTheIdleSignInsThatSharedTheToken() {
    var idle = overdue(true);
    var busy = overdue(true);
    external.remove("ann");
    assertThat(owner(busy)).isEmpty();

    var again = token(ANN);

    assertThat(owner(idle)).isEmpty();
    assertThat(owner(again)).isPresent();
  }

  @Test
  void onlySignInsThatStandCanReadASharedToken() {
    var ended = overdue(true);
    var standing = overdue(true);
    signOut.end(ended);
    owner(standing);
    sharedTokens.removeUnused(clock.instant());

    var copies = sharedStore.all().getFirst().copies();
    assertThat(copies).map(SharedRefreshToken.Copy::holder).containsExactly(standing.name());
    assertThat(CopyCipher.open(copies.getFirst(), ended)).isEmpty();
    assertThat(copies.toString())
        .doesNotContain(CopyCipher.open(copies.getFirst(), standing).orElseThrow());

    signOut.end(standing);
    sharedTokens.removeUnused(clock.instant());
    assertThat(sharedStore.all()).isEmpty();
  }

  /** A sign-in of Ann's, who has since been demoted. */
  private BearerToken overdue(boolean shared) {
    if (shared) {
      external.keepOneTokenForAUser();
    }
    var token = token(ANN);
    external.change("ann", DEMOTED);
    advance(OVERDUE);
    return token;
  }
}
