package dev.fleetwarden.application.review;

import static dev.fleetwarden.domain.review.ReportedStatus.Failures.NONE;
import static dev.fleetwarden.domain.review.ReportedStatus.Failures.RETRIABLE;
import static dev.fleetwarden.domain.review.ReportedStatus.Failures.TERMINAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.application.delivery.registry.FakeFleet;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.delivery.outcome.Outcome;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.review.HubEdit;
import dev.fleetwarden.domain.review.HubObject;
import dev.fleetwarden.domain.status.Readiness;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AwaitAppliedTest {
  private static final HubObject FILE = HubFiles.catalog(FakeFleet.NAME, Map.of());
  private static final Readiness SYNCED = Readiness.ready(Outcome.Reason.SYNCED, "Synced on all");
  private static final Readiness FAILED = StatusWatchContract.FAILED;

  private final FakeStatusWatch hub = new FakeStatusWatch();
  private final List<String> said = new ArrayList<>();

  /** What happens on the hub at which second. Each look at the clock takes one. */
  private final Map<Integer, Runnable> script = new HashMap<>();

  private int second;

  @Test
  void readyOfAnOlderGenerationEndsNoWait() {
    hub.report(FILE.id(), 0, SYNCED, NONE);

    assertUnfinished("No operator has seen this generation");
  }

  @Test
  void aLostHubIsNamedAsTheCause() {
    hub.down = true;

    assertUnfinished("connection refused");
  }

  @Test
  void aFailureThatNoRetryHelpsEndsTheWait() {
    hub.report(FILE.id(), 1, FAILED, TERMINAL);

    var result = await(FILE);

    assertThat(result.finished()).isTrue();
    assertThat(result.objects().getFirst().isFine()).isFalse();
    assertThat(result.objects().getFirst().details())
        .containsExactly("one: ClusterRoleBinding/a: RoleNotFound: no such role");
    assertThat(said)
        .containsExactly(
            "RBACCatalog/fleet/team: Failed on one",
            "one: RBACCatalog/fleet/team ClusterRoleBinding/a: RoleNotFound");
  }

  @Test
  void aFailureThatIsCuredAMomentLaterIsNone() {
    hub.report(FILE.id(), 1, FAILED, TERMINAL);
    script.put(4, () -> hub.report(FILE.id(), 1, SYNCED, NONE));

    assertThat(await(FILE).objects()).singleElement().matches(ObjectResult::isFine);
  }

  @Test
  void aFailureThatARetryMayCureIsWaitedOnToTheEnd() {
    hub.report(FILE.id(), 1, FAILED, RETRIABLE);

    assertUnfinished("Failed on one");
  }

  @Test
  void readyWaitsForTheStatusOfEachSelectedMember() {
    hub.report(FILE.id(), 1, SYNCED, NONE);
    hub.enrol(Labels.NONE, null);
    assertUnfinished("Waiting for one");

    script.put(second + 4, () -> hub.enrol(Labels.NONE, "Synced"));

    assertThat(await(FILE).finished()).isTrue();
    assertThat(said).endsWith("one: RBACCatalog/fleet/team: Synced");
  }

  @Test
  void aSuspensionIsFineOnlyIfTheFileAsksForIt() {
    var suspended = FILE.withSpec(FILE.spec().with("suspend", new Tree.Flag(true)));
    hub.report(FILE.id(), 1, Readiness.idle(Outcome.Reason.SUSPENDED, ""), NONE);

    assertThat(await(suspended, suspended).objects().getFirst().isFine()).isTrue();
    assertThat(await(suspended).objects().getFirst().headline())
        .contains("Stored and not delivered");
  }

  private void assertUnfinished(String message) {
    var result = await(FILE);
    assertThat(result.finished()).isFalse();
    assertThat(result.objects().getFirst().readiness().message()).isEqualTo(message);
  }

  private AwaitApplied.Result await(HubObject stored) {
    return await(FILE, stored);
  }

  private AwaitApplied.Result await(HubObject file, HubObject stored) {
    InstantSource clock =
        () -> {
          script.getOrDefault(++second, () -> {}).run();
          return Instant.ofEpochSecond(second);
        };
    return new AwaitApplied(hub, clock, said::add)
        .run(
            List.of(new HubEdit(file, Optional.empty(), stored)),
            List.of(ReviewFixture.catalog("team")),
            Duration.ofSeconds(8));
  }
}
