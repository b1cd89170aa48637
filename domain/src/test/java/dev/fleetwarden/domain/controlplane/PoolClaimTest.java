package dev.fleetwarden.domain.controlplane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.controlplane.PoolClaim.History;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PoolClaimTest {
  private static final String POOL = "c1/workers";

  @Test
  void withNoNoteOfOursTheStatusDecides() {
    assertThat(History.of(POOL, Optional.empty(), true, false)).isEqualTo(History.UNBROKEN);
    assertThat(History.of(POOL, Optional.empty(), false, true)).isEqualTo(History.NONE);
  }

  @Test
  void aPoolOfAnEarlierClusterIsNoHistory() {
    assertThat(History.of(POOL, Optional.of("c0/workers"), true, true)).isEqualTo(History.NONE);
  }

  @Test
  void aLostStatusOrAnotherSourceOfSizeInterruptsIt() {
    assertThat(History.of(POOL, Optional.of(POOL), true, true)).isEqualTo(History.UNBROKEN);
    assertThat(History.of(POOL, Optional.of(POOL), false, true)).isEqualTo(History.INTERRUPTED);
    assertThat(History.of(POOL, Optional.of(POOL), true, false)).isEqualTo(History.INTERRUPTED);
  }
}
