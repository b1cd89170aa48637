package dev.fleetwarden.testkit;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The clusters that a JVM's test classes share, for as long as one of them asks now and then. */
final class SharedClusters {
  /** To idle for this long costs a server about as much as to start again. */
  static final Duration LONGEST_IDLE = Duration.ofMinutes(2);

  private final Map<String, CompletableFuture<TestCluster>> started = new HashMap<>();
  private final Map<String, Instant> idleSince = new HashMap<>();
  private final Set<String> inUse = new HashSet<>();

  synchronized CompletableFuture<TestCluster> get(
      String name, Supplier<CompletableFuture<TestCluster>> start) {
    var cluster = started.computeIfAbsent(name, _ -> start.get());
    inUse.add(name);
    return cluster;
  }

  /** No test is running, so none holds a cluster. */
  synchronized void betweenClasses(Instant now) {
    inUse.forEach(name -> idleSince.put(name, now));
    inUse.clear();
    idleSince.forEach(
        (name, since) -> {
          var cluster = since.plus(LONGEST_IDLE).isBefore(now) ? started.remove(name) : null;
          if (cluster != null) {
            var _ = cluster.thenAccept(TestCluster::close);
          }
        });
  }
}
