package dev.fleetwarden.testkit;

import static dev.fleetwarden.testkit.SharedClusters.LONGEST_IDLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SharedClustersTest {
  private final SharedClusters shared = new SharedClusters();

  @Test
  void aClusterIsIdleOnlyFromTheEndOfTheLastClassThatAskedForIt() {
    var wanted = ask("wanted");
    var unwanted = ask("unwanted");
    shared.betweenClasses(Instant.EPOCH);

    var _ = ask("wanted");
    var afterALongClass = Instant.EPOCH.plus(LONGEST_IDLE.multipliedBy(2));
    shared.betweenClasses(afterALongClass);
    shared.betweenClasses(afterALongClass.plus(LONGEST_IDLE));

    assertThat(ask("wanted")).isSameAs(wanted);
    assertThat(ask("unwanted")).isNotSameAs(unwanted);
  }

  private CompletableFuture<TestCluster> ask(String name) {
    return shared.get(name, CompletableFuture::new);
  }
}
