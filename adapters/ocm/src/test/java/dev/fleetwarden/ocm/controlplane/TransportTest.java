package dev.fleetwarden.ocm.controlplane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.controlplane.ActionFailed;
import dev.fleetwarden.application.controlplane.rosa.OcmCredentials;
import dev.fleetwarden.domain.controlplane.ControlPlane.Wish;
import dev.fleetwarden.domain.controlplane.Decision.Stage;
import dev.fleetwarden.domain.controlplane.Progress.Pace;
import dev.fleetwarden.ocm.simulator.Answer;
import dev.fleetwarden.ocm.simulator.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransportTest {
  private static final int ALWAYS = 1000;

  @AutoClose private final Rig rig = new Rig(OneServerHost.nowhere());

  @Test
  void aLostReplyToTheCreateCallMakesOneCluster() {
    rig.ocm.script("POST /clusters", 1, new Fault.LoseReply());
    assertThat(rig.pass().pace(rig.now())).isEqualTo(Pace.FAILING);
    assertThat(rig.writes()).containsExactly("POST /clusters");

    rig.restart(Duration.ofSeconds(20));
    assertThat(rig.pass().cluster()).isPresent();
    assertThat(rig.writes()).isEmpty();
    assertThat(rig.estate.names()).hasSize(1);
  }

  static Stream<Fault> doubts() {
    var nothing = Trees.MAPPER.missingNode();
    return Stream.of(
        new Fault.Reply(Answer.error(404, "Not found")),
        new Fault.Reply(Answer.error(500, "Broken")),
        new Fault.Reply(Answer.error(400, "Bad search")),
        new Fault.Reply(Answer.of(404, nothing)),
        new Fault.Reply(Answer.of(200, nothing)),
        new Fault.Reply(Answer.of(200, new Trees().build())),
        new Fault.Reply(
            Answer.of(200, new Trees().set("/total", 1).set("/items", List.of()).build())),
        new Fault.LoseReply(),
        new Fault.Stall(Duration.ofSeconds(30)));
  }

  @ParameterizedTest
  @MethodSource("doubts")
  void aFailedSearchIsNeverAbsence(Fault fault) {
    rig.pass();
    rig.restart(Duration.ofMillis(300));
    rig.ocm.script("GET /clusters", ALWAYS, fault);
    rig.wish = Wish.FORCE_DELETE;

    var progress = rig.pass();

    assertThat(progress.isOver()).isFalse();
    assertThat(progress.pace(rig.now())).isEqualTo(Pace.FAILING);
  }

  @Test
  void aLastingErrorAlwaysReadsTheSame() {
    rig.ocm.script("GET /clusters", 1, new Fault.Reply(Answer.error(403, "No. Operation ID: 1-a")));
    rig.ocm.script("GET /clusters", 1, new Fault.Reply(Answer.error(403, "No. Operation ID: 2-b")));

    var first = rig.pass().readiness();

    assertThat(first.message()).isEqualTo("OCM answered 403 (CLUSTERS-MGMT-403): No");
    assertThat(rig.pass().readiness()).isEqualTo(first);
  }

  @Test
  void passingErrorsAreRetriedButAPostOnlyWhenItWasTurnedAway() {
    rig.ocm.script("GET /clusters", 2, new Fault.Reply(Answer.error(502, "Gateway")));
    rig.ocm.script("POST /clusters", 1, new Fault.Reply(Answer.error(429, "Slow down")));
    rig.ocm.script("POST /clusters", 1, new Fault.Reply(Answer.error(503, "Away")));

    assertThat(rig.pass().readiness().message()).endsWith("Away");
    assertThat(rig.writes()).hasSize(2);
  }

  @Test
  void retryAfterIsWaitedOut() {
    var arrivals = new CopyOnWriteArrayList<Long>();
    rig.pass();
    rig.ocm.observe((_, _) -> arrivals.add(System.nanoTime()));
    rig.ocm.script(
        "GET /clusters", 1, new Fault.Reply(Answer.error(429, "Slow").with("Retry-After", "1")));

    assertThat(rig.pass().stage()).isEqualTo(Stage.PROVISIONING);
    assertThat(Duration.ofNanos(arrivals.get(1) - arrivals.get(0)))
        .isGreaterThan(Duration.ofSeconds(1));
  }

  @Test
  void aLongRetryAfterSilencesLaterPasses() {
    rig.ocm.script(
        "GET /clusters", 1, new Fault.Reply(Answer.error(429, "Slow").with("Retry-After", "600")));
    rig.pass();

    assertThat(rig.pass().readiness().message()).contains("Retry-After");
    assertThat(rig.calls).isEmpty();
  }

  @Test
  void anOfflineTokenSignsInOnceAndKeepsItsRotation() {
    rig.credentials = rig.ocm.credentials(Map.of("ocmToken", rig.ocm.offlineToken() + "\r\n"));
    rig.pass();
    assertThat(rig.signIns()).isEqualTo(1);

    rig.age(Duration.ofMinutes(13));
    rig.pass();
    assertThat(rig.signIns()).isZero();

    rig.age(Duration.ofSeconds(61));
    assertThat(rig.pass().stage()).isEqualTo(Stage.PROVISIONING);
    assertThat(rig.signIns()).isEqualTo(1);
  }

  @Test
  void anAccessTokenIsSentAsItIs() {
    rig.credentials = rig.ocm.credentials(Map.of("ocmToken", rig.ocm.newAccessToken()));

    assertThat(rig.pass().stage()).isEqualTo(Stage.PROVISIONING);
    assertThat(rig.signIns()).isZero();
  }

  @Test
  void aRefusedSignInIsReportedWithoutTheSecret() {
    rig.credentials = rig.ocm.credentials(Map.of("ocmClientID", "a", "ocmClientSecret", "hunter2"));

    assertThat(rig.pass().readiness().message())
        .isEqualTo("Signing in to OCM failed: invalid_grant");
    assertThat(rig.request().toString()).doesNotContain("hunter2");
  }

  @Test
  void everyPageIsRead() {
    rig.install();
    try (var wire = new Wire(Duration.ofSeconds(20))) {
      var timing = OcmTiming.forPollInterval(Duration.ofMillis(5));
      var session = new OcmSession(OcmCredentials.from(rig.credentials), wire, timing, rig::now);
      var users =
          OcmSession.clusterPath(
              rig.knownCluster.orElseThrow(), "groups", "cluster-admins", "users");
      try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
        for (int n = 0; n < 100; n++) {
          var user = Trees.of("User").set("/id", "u" + n).build();
          threads.execute(() -> session.post(users, user));
        }
      }

      assertThat(session.list(users)).hasSize(101).doesNotHaveDuplicates();
    }
  }

  @Test
  void aQuoteNeverReachesASearch() {
    assertThatThrownBy(() -> OcmSession.quote("x' OR name LIKE '%"))
        .isInstanceOf(ActionFailed.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://ocm.invalid", "https://a:b@ocm.invalid", "ocm", "file:///x"})
  void aTokenIsNotSentInTheClear(String url) {
    assertThatThrownBy(() -> OcmCredentials.from(Map.of("ocmToken", "t", "ocmApiUrl", url)))
        .hasMessageContaining("ocmApiUrl");
  }
}
