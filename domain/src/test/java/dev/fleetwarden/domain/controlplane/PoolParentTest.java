package dev.fleetwarden.domain.controlplane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.controlplane.Decision.Stage;
import dev.fleetwarden.domain.controlplane.PoolParent.State;
import dev.fleetwarden.domain.status.Readiness;
import org.junit.jupiter.api.Test;

class PoolParentTest {
  private static final Readiness BLOCKED = Readiness.stalled(Stage.BLOCKED, "a bad edit");

  @Test
  void aDeletionComesBeforeAllElse() {
    assertThat(State.of(true, true, BLOCKED, true)).isEqualTo(State.TERMINATING);
    assertThat(State.of(true, false, BLOCKED, false)).isEqualTo(State.TERMINATING);
  }

  @Test
  void aClusterThatIsUnknownGoneOrAnothersIsMissing() {
    assertThat(State.of(false, false, BLOCKED, true)).isEqualTo(State.MISSING);
    assertThat(State.of(false, true, Readiness.stalled(Stage.VANISHED, "gone"), true))
        .isEqualTo(State.MISSING);
    assertThat(State.of(false, true, Readiness.stalled(Stage.CONFLICT, "theirs"), true))
        .isEqualTo(State.MISSING);
  }

  @Test
  void anotherFaultOfTheControlPlaneDoesNotStopItsPools() {
    assertThat(State.of(false, true, BLOCKED, true)).isEqualTo(State.RUNNING);
    assertThat(State.of(false, true, BLOCKED, false)).isEqualTo(State.NOT_READY);
  }
}
