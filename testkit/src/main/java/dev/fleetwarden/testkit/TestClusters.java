package dev.fleetwarden.testkit;

import dev.fleetwarden.kubeserver.Binaries;
import dev.fleetwarden.kubeserver.LocalClusterSettings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;

/**
 * The clusters that all tests of a JVM share, each started when first asked for. Leave them as you
 * found them, or use unique names; to stop or restart a cluster, take a {@link #builder private}
 * one. One that no class asks for is stopped after a while, so keep none beyond your class.
 */
public final class TestClusters {
  private static final String LEGACY_ASSETS = "FLEETWARDEN_ASSETS_1_32";
  static final SharedClusters SHARED = new SharedClusters();

  private TestClusters() {}

  /** Has a controller manager. */
  public static TestCluster hub() {
    return join(startHub());
  }

  /**
   * Member 1 has a controller manager and serves MutatingAdmissionPolicy. The others are bare API
   * servers: their {@code view}, {@code edit} and {@code admin} roles are empty, and a deleted
   * namespace stays terminating.
   */
  public static TestCluster member(int number) {
    return join(startMember(number));
  }

  /** Members 1 to {@code count}, started side by side. */
  public static List<TestCluster> members(int count) {
    var starting = IntStream.rangeClosed(1, count).mapToObj(TestClusters::startMember).toList();
    return starting.stream().map(TestClusters::join).toList();
  }

  /** Starts the hub and so many members side by side, and waits for them all. */
  public static void startHubAndMembers(int count) {
    var hub = startHub();
    members(count);
    join(hub);
  }

  /** Kubernetes 1.32; skips the test where it is not installed. */
  public static Binaries legacyBinaries() {
    var folder = System.getenv().getOrDefault(LEGACY_ASSETS, "");
    Prerequisites.require(
        !folder.isBlank(), LEGACY_ASSETS + " does not name Kubernetes 1.32's binaries");
    return Binaries.fromEnvironment().preferring(Path.of(folder));
  }

  /** A cluster of the caller's own, bare unless told otherwise. The caller closes it. */
  public static Builder builder(String name) {
    return new Builder(name);
  }

  private static CompletableFuture<TestCluster> startHub() {
    return share(builder("hub").controllerManager());
  }

  private static CompletableFuture<TestCluster> startMember(int number) {
    var builder = builder("member-" + number);
    return share(number == 1 ? builder.controllerManager().mutatingAdmission() : builder);
  }

  /** The cluster of the builder's name, which is started unless it is running. */
  public static CompletableFuture<TestCluster> share(Builder builder) {
    return SHARED.get(builder.name, builder::startAsync);
  }

  private static TestCluster join(CompletableFuture<TestCluster> starting) {
    try {
      return starting.join();
    } catch (CompletionException e) {
      throw new IllegalStateException("A test cluster did not start: " + e.getMessage(), e);
    }
  }

  /** Describes a private cluster. */
  public static final class Builder {
    private final String name;
    private LocalClusterSettings options = LocalClusterSettings.bare();

    private Builder(String name) {
      this.name = name;
    }

    public Builder controllerManager() {
      options = options.withControllerManager();
      return this;
    }

    /** A controller manager that also counts ResourceQuotas, and makes Deployments' pods. */
    public Builder quotas() {
      options = options.withQuotas();
      return this;
    }

    public Builder mutatingAdmission() {
      return featureGate("MutatingAdmissionPolicy", true);
    }

    public Builder featureGate(String gate, boolean enabled) {
      var gates = new HashMap<>(options.featureGates());
      gates.put(gate, enabled);
      options = options.withFeatureGates(gates);
      return this;
    }

    public Builder binaries(Binaries binaries) {
      options = options.withBinaries(binaries);
      return this;
    }

    public Builder apiServerFlags(String... flags) {
      options = options.withApiServerFlags(List.of(flags));
      return this;
    }

    public TestCluster start() {
      Prerequisites.servers();
      return TestCluster.start(name, options);
    }

    public CompletableFuture<TestCluster> startAsync() {
      Prerequisites.servers();
      return CompletableFuture.supplyAsync(this::start, Thread::startVirtualThread);
    }
  }
}
