package dev.fleetwarden.bootstrap.bench;

import static dev.fleetwarden.bootstrap.bench.Workload.BINDINGS;
import static dev.fleetwarden.bootstrap.bench.Workload.CATALOGS;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.kubeclient.ApiRequest;
import dev.fleetwarden.kubeclient.ApiResource;
import dev.fleetwarden.kubeclient.Json;
import dev.fleetwarden.kubeclient.KubeConnection;
import dev.fleetwarden.kubeclient.ListQuery;
import dev.fleetwarden.kubeclient.ListWatch;
import dev.fleetwarden.kubeclient.Lister;
import dev.fleetwarden.testkit.Relay;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** A fleet of 100 and one of 1,000, each member with 200 of our objects. One member is real. */
final class FleetBench implements Benchmark {
  private static final int LARGE = Integer.getInteger("fleetwarden.members", 1000);
  private static final int SMALL = LARGE / 10;
  private static final int WARM_UPS = 3;
  private static final int ROUNDS = 5;
  private static final Duration IDLING = Duration.ofSeconds(30);

  private final Workload work = new Workload("fleet", 100);
  private final Deque<String> revocable = new ArrayDeque<>(work.names().reversed());
  private TestCluster real;
  private SimulatedMembers simulated;
  private TestFleet fleet;
  private int watchesOnEach;
  private long launchedAt;
  private IntSupplier writesSinceLaunch;

  private record Restart(Duration time, long resident, int writes) {}

  @Override
  public void run(Results results) throws Exception {
    try (var cluster = TestClusters.builder("real").start();
        var relay = Relay.to(cluster).delay(Floor.ROUND_TRIP);
        var copies = new SimulatedMembers(cluster);
        var hub = TestClusters.builder("hub").start();
        var members = TestFleet.on(hub)) {
      real = cluster;
      simulated = copies;
      fleet = members;
      try (var _ = Launched.operator(fleet).started()) {
        fleet.enrol("real", relay.kubeconfig());
        fleet.connection().send(ApiRequest.post(CATALOGS.collection(fleet.name()), work.catalog()));
        awaitSynced(1);
        grow(1, SMALL);
        watchesOnEach = simulated.member("m1").watches();
      }
      Restart small;
      try (var operator = launch()) {
        small = restarted(operator, SMALL);
        grow(SMALL, LARGE);
      }
      try (var operator = launch()) {
        var large = restarted(operator, LARGE);
        var sizes = "%,d members against %,d".formatted(LARGE, SMALL);
        results.atMost(
            "Restart, " + sizes + ": time",
            Samples.ratio(large.time(), small.time()),
            12,
            Samples.show(large.time()) + " against " + Samples.show(small.time()));
        results.atMost(
            "Restart, " + sizes + ": memory",
            (double) large.resident() / small.resident(),
            12,
            large.resident() + " MiB against " + small.resident() + " MiB");
        results.check(
            "Restart: writes to members and hub",
            "" + large.writes(),
            "0",
            large.writes() == 0,
            "");
        idle(results, operator);
        revoke(results);
        long peak = operator.peakResident();
        results.check(
            "%,d members of 200 objects: peak resident".formatted(LARGE),
            peak + " MiB",
            "< 1,024 MiB",
            peak < 1024,
            "1 real member, the others simulated");
      }
    }
  }

  private List<String> copies(int from, int to) {
    return IntStream.range(from, to).mapToObj(number -> "m" + number).toList();
  }

  private void grow(int from, int to) {
    Floor.concurrently(8, copies(from, to), name -> fleet.enrol(name, simulated.kubeconfig(name)));
    awaitSynced(to);
    await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () ->
                Lister.read(
                        fleet.connection(),
                        ListQuery.of(ApiResource.of(MemberCluster.class)),
                        member -> member.at("/status/policies/0/state").asText())
                    .items()
                    .stream()
                    .allMatch("Synced"::equals));
  }

  private void awaitSynced(int members) {
    await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(250))
        .until(
            () -> {
              var catalog = fleet.get("RBACCatalog", work.prefix());
              return catalog.at("/status/members/synced").asInt() == members
                  && catalog
                      .at("/status/observedGeneration")
                      .equals(catalog.at("/metadata/generation"));
            });
  }

  private Launched launch() throws IOException {
    copies(1, LARGE).forEach(name -> simulated.member(name).forgetWatches());
    writesSinceLaunch = countWrites();
    var operator = Launched.operator(fleet);
    launchedAt = System.nanoTime();
    return operator;
  }

  /** A restart is over when every kind on every member has been listed and is watched again. */
  private Restart restarted(Launched operator, int size) throws IOException {
    var members = copies(1, size).stream().map(simulated::member).toList();
    await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(50))
        .until(() -> members.stream().allMatch(member -> member.watches() >= watchesOnEach));
    var time = Duration.ofNanos(System.nanoTime() - launchedAt);
    // Long enough for any status write that the restart has caused.
    pause(Duration.ofSeconds(3));
    return new Restart(time, operator.peakResident(), writesSinceLaunch.getAsInt());
  }

  private IntSupplier countWrites() {
    int before = simulated.writes.get();
    var onReal = real.audit().mark();
    var onHub = fleet.hub().audit().mark();
    return () ->
        simulated.writes.get()
            - before
            + real.audit().writesSince(onReal, TestCluster.ADMIN).size()
            + fleet.hub().audit().writesSince(onHub, TestCluster.ADMIN).size();
  }

  private void idle(Results results, Launched operator) {
    // The compiler is still busy with what the restart made hot.
    pause(Duration.ofSeconds(10));
    var writes = countWrites();
    int requests = simulated.requests.get();
    var before = operator.cpu();
    pause(IDLING);
    double share = 100 * Samples.ratio(operator.cpu().minus(before), IDLING);
    results.check(
        "Idle: share of one core",
        String.format(Locale.ROOT, "%.1f%%", share),
        "< 5%",
        share < 5,
        "over " + IDLING.toSeconds() + " s");
    int made = writes.getAsInt();
    results.check(
        "Idle: writes to members and hub",
        "" + made,
        "0",
        made == 0,
        (simulated.requests.get() - requests) + " requests to simulated members");
  }

  private void revoke(Results results) {
    var twins = new ConcurrentLinkedQueue<KubeConnection>();
    Floor.concurrently(
        16,
        copies(0, LARGE),
        name -> twins.add(Floor.connect(simulated.kubeconfig("twin-" + name))));
    // The twins are watched too, so that a write costs their server the same.
    twins.forEach(twin -> ListWatch.start(twin, ListQuery.of(BINDINGS), _ -> "", new Deaf()));
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                copies(0, LARGE).stream()
                    .allMatch(name -> simulated.member("twin-" + name).watches() == 1));
    var floor = new Samples();
    var ours = new Samples();
    var withHung = new Samples();
    int hubWrites = 0;
    for (int round = -WARM_UPS; round < ROUNDS; round++) {
      var request = ApiRequest.delete(BINDINGS.object(null, revocable.getFirst()));
      var bare =
          untilWritten(LARGE, () -> Floor.concurrently(LARGE, twins, twin -> twin.send(request)));
      pause(Duration.ofSeconds(1));
      var onHub = fleet.hub().audit().mark();
      var revoked = revokeOne(LARGE - 1);
      awaitSynced(LARGE);
      pause(Duration.ofSeconds(1));
      if (round >= 0) {
        floor.add(bare);
        ours.add(revoked);
        hubWrites =
            Math.max(hubWrites, fleet.hub().audit().writesSince(onHub, TestCluster.ADMIN).size());
      }
    }
    copies(1, 1 + LARGE / 10).forEach(name -> simulated.member(name).hung = true);
    for (int round = 0; round < ROUNDS; round++) {
      withHung.add(revokeOne(LARGE - 1 - LARGE / 10));
      pause(Duration.ofSeconds(2));
    }
    twins.forEach(KubeConnection::close);
    var title = "One binding revoked on %,d members".formatted(LARGE);
    results.atMost(
        title + ": time against their bare writes",
        Samples.ratio(ours.median(), floor.median()),
        1.5,
        ours + " against " + floor);
    results.atMost(
        title + ", a tenth hung",
        Samples.ratio(withHung.median(), floor.median()),
        1.5,
        withHung + " against " + floor);
    results.check(
        "Hub writes for that change",
        "" + hubWrites,
        "a few",
        hubWrites <= 5,
        "the most in " + ROUNDS + " rounds, events included");
  }

  /**
   * From the edit's leaving for the hub until the last member that answers has lost the binding.
   */
  private Duration revokeOne(int answering) {
    var name = revocable.pop();
    var edit = Json.MAPPER.createArrayNode();
    // Its role stays, so that the change is one write for each member.
    edit.addObject()
        .put("op", "add")
        .put("path", "/spec/bindings/" + revocable.size() + "/expiresAt")
        .put("value", "2000-01-01T00:00:00Z");
    try (var witness = new Witness(real, BINDINGS)) {
      long began = System.nanoTime();
      var copies =
          untilWritten(
              answering,
              () ->
                  fleet
                      .connection()
                      .send(
                          ApiRequest.jsonPatch(CATALOGS.object(fleet.name(), work.prefix()), edit)
                              .metadataOnly()));
      return Collections.max(
          List.of(copies, Duration.ofNanos(witness.deleted(BINDINGS, name) - began)));
    }
  }

  private Duration untilWritten(int writes, Runnable begin) {
    int wanted = simulated.writes.get() + writes;
    long began = System.nanoTime();
    begin.run();
    await().atMost(Duration.ofMinutes(1)).until(() -> simulated.writes.get() >= wanted);
    return Duration.ofNanos(simulated.lastWriteAt - began);
  }

  private static void pause(Duration length) {
    Uninterruptibles.sleepUninterruptibly(length);
  }

  private static final class Deaf implements ListWatch.Listener<String> {
    @Override
    public void listed(List<String> items, String version) {}

    @Override
    public void changed(String item, String version) {}

    @Override
    public void deleted(String item, String version) {}
  }
}
