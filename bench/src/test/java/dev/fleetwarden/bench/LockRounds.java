package dev.fleetwarden.bench;

import static dev.fleetwarden.bench.Samples.pause;
import static dev.fleetwarden.bench.Workload.ROLES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.api.lock.AccessLockResource;
import dev.fleetwarden.bootstrap.access.PublicEndpoint;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * One user after another is locked out of the whole fleet, with watches open through the gateway.
 */
final class LockRounds {
  private static final int WARM_UPS = 2;

  /** A round that meets a collection takes a third longer. */
  private static final int ROUNDS = 7;

  static final List<String> USERS = new Workload("leaver", WARM_UPS + ROUNDS).names();

  private static final int STREAMS = 10;
  private static final Duration CUT_WITHIN = Duration.ofSeconds(1);
  private static final String ADMISSION = "admissionregistration.k8s.io";
  private static final ApiResource POLICIES =
      new ApiResource(ADMISSION, "v1", "validatingadmissionpolicies", false);

  /** A lock has one object of each on a member, all of one name. */
  private static final List<ApiResource> KINDS =
      List.of(
          ROLES,
          POLICIES,
          new ApiResource(ADMISSION, "v1", "validatingadmissionpolicybindings", false));

  private final SimulatedFleet fleet;
  private final PublicEndpoint endpoint;
  private final MemberId member;
  private final Set<String> known = new HashSet<>();

  /**
   * @param name that of its objects
   */
  private record Lock(String name, Duration written, Duration cut) {}

  LockRounds(SimulatedFleet fleet, PublicEndpoint endpoint, MemberId member) {
    this.fleet = fleet;
    this.endpoint = endpoint;
    this.member = member;
  }

  void measure(Results results) throws IOException {
    int size = fleet.copies().size() + 1;
    var names = new Workload("twin", size).names();
    var floor = new Samples();
    var ours = new Samples();
    var cuts = new Samples();
    var first = Duration.ZERO;
    try (var real = Floor.connect(fleet.real.kubeconfig());
        var twins =
            new BareFleet(names.stream().map(fleet.simulated::kubeconfig).toList(), KINDS)) {
      // This also copies the real member's admission policies while it has no lock.
      fleet.awaitWatched(names, KINDS.size());
      for (int round = 0; round < USERS.size(); round++) {
        var lock = lock(USERS.get(round), real);
        // Or the hub's writes of them would slow the floor.
        fleet.awaitStatuses(USERS.get(round));
        var writes = KINDS.stream().map(kind -> copy(real, kind, lock.name())).toList();
        var bare = fleet.simulated.untilWritten(size * KINDS.size(), () -> twins.send(writes));
        cuts.add(lock.cut());
        if (round == 0) {
          first = lock.written();
        } else if (round >= WARM_UPS) {
          ours.add(lock.written());
          floor.add(bare);
        }
      }
    }
    var title = "A lock on %,d members".formatted(size);
    results.atMost(title + ": time against their bare writes", ours.median(), floor.median(), 2);
    results.figure(
        "The fleet's first lock, which opens two more watches on each member", Samples.show(first));
    var worst = cuts.percentile(100);
    results.check(
        title + ": until the user's open streams are cut",
        Samples.show(worst),
        "≤ 1 s",
        worst.compareTo(CUT_WITHIN) <= 0,
        "the worst of %d locks, with %d watches each; the median is %s"
            .formatted(USERS.size(), STREAMS, cuts));
  }

  private Lock lock(String user, KubeConnection real) throws IOException {
    var binding = Workload.binding(user);
    binding.withObject("/roleRef").put("name", RequestRounds.ROLE);
    binding.withObject("/subjects/0").put("kind", "User");
    real.send(Workload.post(binding));
    var lock = Json.object().put("apiVersion", "fleetwarden.dev/v1").put("kind", "AccessLock");
    lock.putObject("metadata").put("name", user);
    lock.putObject("spec").put("user", user);
    var hub = fleet.onHub();
    var request =
        ApiRequest.post(ApiResource.of(AccessLockResource.class).collection(hub.name()), lock);
    try (var gateway = endpoint.connect(endpoint.token(user), member);
        var arrivals = new ArrivalRecorder(fleet.real, KINDS.toArray(ApiResource[]::new))) {
      var ends = new ArrayList<CompletableFuture<Long>>();
      while (ends.size() < STREAMS) {
        ends.add(watch(gateway));
      }
      pause(Duration.ofSeconds(1));
      assertThat(ends).as("the watches before the lock").noneMatch(Future::isDone);

      int expected = fleet.copies().size() * KINDS.size();
      int before = fleet.simulated.writes.get();
      long began = System.nanoTime();
      var copies = fleet.simulated.untilWritten(expected, () -> hub.connection().send(request));
      hub.awaitReason("AccessLock", user, "Synced");
      assertThat(fleet.simulated.writes.get() - before).as("the lock's writes").isEqualTo(expected);

      var name = newPolicy(real);
      var written =
          KINDS.stream().map(kind -> Duration.ofNanos(arrivals.written(kind, name) - began));
      var cut =
          ends.stream()
              .map(end -> Duration.ofNanos(end.orTimeout(1, TimeUnit.MINUTES).join() - began));
      return new Lock(
          name,
          Collections.max(Stream.concat(written, Stream.of(copies)).toList()),
          Collections.max(cut.toList()));
    }
  }

  /** Opens a watch, and tells when it ends, by {@link System#nanoTime}. */
  private CompletableFuture<Long> watch(KubeConnection gateway) throws IOException {
    var url = endpoint.site().url().of(member) + "/api/v1/pods?watch=true&resourceVersion=0";
    var client = gateway.http().newBuilder().readTimeout(Duration.ZERO).build();
    var response = client.newCall(new okhttp3.Request.Builder().url(url).build()).execute();
    assertThat(response.code()).as("the answer to a watch").isEqualTo(200);
    return CompletableFuture.supplyAsync(
        () -> {
          try (response) {
            response.body().string();
          } catch (IOException _) {
            // That is how a cut shows.
          }
          return System.nanoTime();
        },
        Thread::startVirtualThread);
  }

  private String newPolicy(KubeConnection real) {
    var names =
        real.send(ApiRequest.get(POLICIES.collection(null)))
            .path("items")
            .valueStream()
            .map(policy -> policy.at("/metadata/name").asText());
    var added = names.filter(known::add).toList();
    assertThat(added).hasSize(1);
    return added.getFirst();
  }

  /** The write that makes this object of the real member's. */
  private static ApiRequest copy(KubeConnection real, ApiResource kind, String name) {
    var object = (ObjectNode) real.send(ApiRequest.get(kind.object(null, name)));
    object.remove("status");
    object.withObject("/metadata").retain("name", "labels", "annotations");
    return ApiRequest.post(kind.collection(null), object);
  }
}
