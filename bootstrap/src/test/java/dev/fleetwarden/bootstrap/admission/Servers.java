package dev.fleetwarden.bootstrap.admission;

import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/**
 * API servers for the admission tests alone, since a policy reaches every request to its cluster.
 */
final class Servers {
  private Servers() {}

  /**
   * Kubernetes 1.34 with the mutating kinds at v1beta1, and a controller manager to check types.
   */
  static TestCluster beta() {
    return startBeta().join();
  }

  /** Kubernetes 1.32 with the mutating kinds at v1alpha1. */
  static TestCluster alpha() {
    return startAlpha().join();
  }

  /** Kubernetes 1.34 with no mutating kind. */
  static TestCluster plain() {
    return startPlain().join();
  }

  /** Beta, alpha and plain, started side by side. */
  static List<TestCluster> all() {
    return List.of(startBeta(), startAlpha(), startPlain()).stream()
        .map(CompletableFuture::join)
        .toList();
  }

  static void installCrds(TestCluster member, Path files) {
    member.kubectl("apply", "--server-side", "-f", files.toString()).orThrow();
    member.awaitCrds();
  }

  private static CompletableFuture<TestCluster> startBeta() {
    return start("beta", builder -> builder.mutatingAdmission().controllerManager());
  }

  private static CompletableFuture<TestCluster> startAlpha() {
    var binaries = TestClusters.legacyBinaries();
    return start("alpha", builder -> builder.binaries(binaries).mutatingAdmission());
  }

  private static CompletableFuture<TestCluster> startPlain() {
    return start("plain", builder -> builder);
  }

  private static CompletableFuture<TestCluster> start(
      String name, UnaryOperator<TestClusters.Builder> options) {
    return TestClusters.share(options.apply(TestClusters.builder(name)));
  }
}
