package dev.fleetwarden.domain.controlplane.rosa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.controlplane.HostedPool;
import dev.fleetwarden.domain.controlplane.PoolParent.State;
import dev.fleetwarden.domain.controlplane.PoolSize;
import dev.fleetwarden.domain.controlplane.rosa.PoolImport.Namesake;
import dev.fleetwarden.domain.controlplane.rosa.PoolImport.PoolObject;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PoolImportTest {
  private static final String ID = "c1/workers";
  private static final HostedPool<String> WORKERS = pool("workers", Optional.empty(), false);

  @Test
  void itWaitsForARunningClusterThatALabelCanName() {
    assertThat(State.values())
        .filteredOn(state -> PoolImport.isDue("prod", false, state))
        .containsExactly(State.RUNNING);
    assertThat(PoolImport.isDue("prod", true, State.RUNNING)).isFalse();
    assertThat(PoolImport.isDue("p".repeat(64), false, State.RUNNING)).isFalse();
  }

  @Test
  void onlyALivePoolThatCameWithTheClusterIsTaken() {
    assertThat(beside().takes(WORKERS)).isTrue();
    assertThat(beside().takes(pool("batch", Optional.empty(), false))).isFalse();
    assertThat(beside().takes(pool("workers", Optional.of("fleet/mine"), false))).isFalse();
    assertThat(beside().takes(pool("workers", Optional.empty(), true))).isFalse();
  }

  @Test
  void aPoolIsLeftToAnObjectThatIsOrMayBecomeItsOwn() {
    assertThat(beside(new PoolObject("a", "workers", Optional.of(true))).takes(WORKERS)).isFalse();
    assertThat(beside(new PoolObject("a", "workers", Optional.empty())).takes(WORKERS)).isFalse();
    assertThat(beside(new PoolObject("a", "workers", Optional.of(false))).takes(WORKERS)).isTrue();
    assertThat(beside(new PoolObject("a", "batch", Optional.of(true))).takes(WORKERS)).isTrue();
  }

  @Test
  void theNameOfAnyOtherObjectIsAvoided() {
    var other = new PoolObject("prod-workers", "batch", Optional.of(false));

    assertThat(beside().freeName("workers", ID, _ -> Optional.empty())).isEqualTo("prod-workers");
    assertThat(beside(other).freeName("workers", ID, _ -> Optional.empty()))
        .isEqualTo("prod-workers-imported");
  }

  @Test
  void onlyAMachinePoolThatAnEarlierAttemptLeftIsTakenUp() {
    assertThat(nameBeside(new Namesake(false, Optional.of(ID)))).isEqualTo("prod-workers");
    assertThat(
            List.of(
                new Namesake(true, Optional.of(ID)),
                new Namesake(false, Optional.of("c0/workers")),
                new Namesake(false, Optional.empty())))
        .extracting(PoolImportTest::nameBeside)
        .containsOnly("prod-workers-imported");
  }

  private static String nameBeside(Namesake machinePool) {
    return beside()
        .freeName(
            "workers",
            ID,
            name -> Optional.of(machinePool).filter(_ -> name.equals("prod-workers")));
  }

  private static PoolImport beside(PoolObject... objects) {
    return new PoolImport("prod", List.of(objects));
  }

  private static HostedPool<String> pool(String name, Optional<String> stamp, boolean deleting) {
    return new HostedPool<>(
        name, stamp, new PoolSize.Fixed(2), 2, "", deleting, Optional.empty(), List.of(), name, "");
  }
}
