package dev.fleetwarden.bench;

import static dev.fleetwarden.bench.Samples.pause;
import static dev.fleetwarden.bench.Workload.BINDINGS;
import static dev.fleetwarden.bench.Workload.ROLES;
import static dev.fleetwarden.bench.Workload.ROLE_BINDINGS;

import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;

/** A fleet of 1,000 and one of 10,000, where each member also has RBAC of its own. */
final class ScaleBench implements Benchmark {
  private static final int LARGE = Integer.getInteger("fleetwarden.members", 10_000);
  private static final int WARM_UPS = 2;
  private static final int ROUNDS = 3;

  /** What docs/operations.md advises for so many members. */
  private static final String HEAP =
      System.getProperty("fleetwarden.heap", "-Xms3600m -Xmx3600m -Xmn900m");

  @Override
  public void run(Results results) throws Exception {
    try (var fleet = new SimulatedFleet(HEAP, ScaleBench::furnish)) {
      fleet.found(3);
      fleet.storeUpTo(LARGE / 10);
      SimulatedFleet.Restart small;
      try (var _ = fleet.launch()) {
        small = fleet.restarted();
      }
      fleet.storeUpTo(LARGE);
      var ours = new Samples();
      try (var _ = fleet.launch()) {
        var large = fleet.restarted();
        large.compare(results, small);
        results.figure(
            "That restart's writes to members and hub",
            large.writes() + "; the catalog's status had counted fewer members");
        fleet.idle(results, 25);
        for (int round = -WARM_UPS; round < ROUNDS; round++) {
          var revoked = fleet.revoke(fleet.nextBinding(), LARGE - 1);
          fleet.awaitSynced();
          pause(Duration.ofSeconds(1));
          if (round >= 0) {
            ours.add(revoked);
          }
        }
        fleet.resident(results, 4096);
      }
      results.atMost(
          "One binding revoked on %,d members: time against their bare writes".formatted(LARGE),
          ours.median(),
          floor(fleet),
          2);
    }
  }

  /** Names and contents that no other member has, so the operator cannot hold them once for all. */
  private static void furnish(String name, SimulatedMember member) {
    for (var own : new Workload(name + "-app", 10).names()) {
      member.create(ApiResource.NAMESPACES.plural(), Workload.namespace(own));
      member.create(ROLES.plural(), Workload.role(own));
      member.create(BINDINGS.plural(), Workload.binding(own));
      member.create(ROLE_BINDINGS.plural(), Workload.roleBinding(own, own + "-team"));
    }
  }

  /**
   * In a process of its own, after the operator's: none of the three then needs more than one file
   * descriptor for each member.
   */
  private static Duration floor(SimulatedFleet fleet) throws IOException {
    fleet.forgetWatches();
    var members = fleet.copies();
    var process =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "@" + System.getProperty("fleetwarden.checkout") + "/bin/jvm.options",
                "-XX:+UseParallelGC",
                "-XX:+UseTransparentHugePages",
                "-Xms3g",
                "-Xmx3g",
                "-cp",
                System.getProperty("java.class.path"),
                BareFleet.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (var commands = new PrintWriter(process.outputWriter(), true)) {
      commands.println(Json.tree(members.stream().map(fleet.simulated::kubeconfig).toList()));
      fleet.awaitWatched(members, 1);
      var floor = new Samples();
      for (int round = -WARM_UPS; round < ROUNDS; round++) {
        var bare =
            fleet.simulated.untilWritten(
                members.size(), () -> commands.println(fleet.nextBinding()));
        pause(Duration.ofSeconds(2));
        if (round >= 0) {
          floor.add(bare);
        }
      }
      return floor.median();
    } finally {
      process.destroyForcibly().onExit().join();
    }
  }
}
