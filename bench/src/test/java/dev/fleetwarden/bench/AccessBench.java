package dev.fleetwarden.bench;

import com.google.common.io.MoreFiles;
import dev.fleetwarden.bootstrap.access.PublicEndpoint;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.kubeserver.Ports;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** People's access in a fleet of 1,000. One member is real, and is behind the gateway. */
final class AccessBench implements Benchmark {
  private static final int LARGE = Integer.getInteger("fleetwarden.members", 1000);
  private static final int SMALL = Math.min(10, LARGE);

  @Override
  public void run(Results results) throws Exception {
    var folder = Files.createTempDirectory("fleetwarden-bench");
    try (var fleet = new SimulatedFleet("", (_, _) -> {})) {
      var users = new ArrayList<>(LockRounds.USERS);
      users.addAll(List.of(RequestRounds.REQUESTER, RequestRounds.APPROVER));
      var endpoint = new PublicEndpoint(LoopbackSite.create(folder, Ports.take(), users));
      endpoint.site().flags().forEach(fleet.onHub()::addFlag);
      fleet.found(SMALL);
      fleet.onHub().patch("MemberCluster", "real", "spec: {gateway: true}");
      var member = MemberId.of(fleet.onHub().name(), "real");
      var requests = new RequestRounds(fleet, endpoint, member);
      RequestRounds.Times small;
      try (var operator = fleet.launch().started()) {
        fleet.restarted();
        small = requests.measure(operator);
      }
      fleet.storeUpTo(LARGE);
      try (var operator = fleet.launch().started()) {
        fleet.restarted();
        report(results, requests.measure(operator), small);
        new LockRounds(fleet, endpoint, member).measure(results);
      }
    } finally {
      MoreFiles.deleteRecursively(folder);
    }
  }

  private static void report(
      Results results, RequestRounds.Times large, RequestRounds.Times small) {
    results.atMost(
        "From an approval to a working call at 20 ms, less a write to the hub: time against one plain write",
        Samples.ratio(
            large.working().median().minus(large.hubWrite().median()), large.plainWrite().median()),
        3,
        "%s, less %s, against %s".formatted(large.working(), large.hubWrite(), large.plainWrite()));
    var sizes = ", %,d members against %,d".formatted(LARGE, SMALL);
    results.atMost(
        "From an approval until the request is Ready" + sizes + ": time",
        large.ready().median(),
        small.ready().median(),
        2);
    results.atMost(
        "A request from start to end" + sizes + ": processor time",
        large.work().median(),
        small.work().median(),
        2);
  }
}
