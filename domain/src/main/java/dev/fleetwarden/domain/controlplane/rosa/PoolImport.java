package dev.fleetwarden.domain.controlplane.rosa;

import dev.fleetwarden.domain.controlplane.HostedPool;
import dev.fleetwarden.domain.controlplane.PoolParent;
import dev.fleetwarden.domain.validation.Names;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Which of a cluster's pools get an object beside those of the namespace, and of what name. */
public record PoolImport(String cluster, List<PoolObject> objects) {
  /** {@code isOfCluster} is empty while the object names no cluster. It may yet name this one. */
  public record PoolObject(String name, String pool, Optional<Boolean> isOfCluster) {}

  /** A MachinePool that has a name which an imported pool could take. */
  public record Namesake(boolean deleted, Optional<String> knownPool) {}

  /** An imported object names its cluster in a label. */
  public static boolean isDue(String cluster, boolean paused, PoolParent.State parent) {
    return Names.isLabelValue(cluster) && !paused && parent == PoolParent.State.RUNNING;
  }

  public boolean takes(HostedPool<?> pool) {
    return NodePoolSettings.isDefault(pool)
        && !pool.deleting()
        && objects.stream()
            .noneMatch(
                other -> other.pool().equals(pool.name()) && other.isOfCluster().orElse(true));
  }

  /** A MachinePool that an earlier attempt left is taken up again, and a user's never. */
  public String freeName(
      String pool, String poolId, Function<String, Optional<Namesake>> namesakes) {
    var leftover = new Namesake(false, Optional.of(poolId));
    return Stream.iterate(cluster + "-" + pool, name -> name + "-imported")
        .filter(name -> objects.stream().noneMatch(other -> other.name().equals(name)))
        .filter(name -> namesakes.apply(name).stream().allMatch(leftover::equals))
        .findFirst()
        .orElseThrow();
  }
}
