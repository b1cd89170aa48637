package dev.fleetwarden.domain.quota;

import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.quota.QuotaLedger.Grant;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Members, a hub and leaders, one step at a time. Watches lag, writes land late or never, and a
 * deposed leader goes on writing shares, which the real fence would stop.
 */
final class ModelFleet {
  static final String PODS = "pods";
  static final PolicyId ID = new PolicyId(FleetQuota.NAME, new FleetName("fleet"), "shop");

  final List<Cluster> clusters = new ArrayList<>();
  final List<Leader> leaders = new ArrayList<>();

  /** Each holds only if what it was planned from still stands. */
  final List<Runnable> inFlight = new ArrayList<>();

  final Set<MemberName> writtenOff = new HashSet<>();
  Instant now = Instant.EPOCH;
  long hard;
  QuotaLedger stored = QuotaLedger.UNKNOWN;
  int storedVersion;
  private int uids;

  /** A ResourceQuota. Admission goes by {@code enforced}, which is null until it is counted. */
  record Native(String uid, int version, Grant written, Grant enforced, long used) {
    long inForce() {
      return Math.max(written.limit().of(PODS), enforced == null ? 0 : enforced.limit().of(PODS));
    }

    Share seen() {
      return new Share(
          uid,
          written.revision(),
          written.limit(),
          enforced == null ? Amounts.NONE : enforced.limit(),
          pods(used),
          written.equals(enforced));
    }
  }

  /** What a watch has told of a member. */
  record View(
      Map<String, Native> shares, Set<String> namespaces, Map<String, List<Denial>> denials) {}

  final class Cluster {
    final MemberName name;
    final Map<String, Long> pods = new TreeMap<>();
    final Map<String, Native> shares = new TreeMap<>();
    final Map<String, List<Denial>> denials = new TreeMap<>();
    boolean cutOff;

    Cluster(String name) {
      this.name = new MemberName(name);
    }

    boolean admit(String namespace, long size) {
      var share = shares.get(namespace);
      if (share == null || share.enforced == null) {
        return false;
      }
      if (share.used + size > share.enforced.limit().of(PODS)) {
        var denial = List.of(new Denial("", pods(size), pods(share.used), now));
        // A controller's first event stays, and its later ones are combined into one.
        denials.merge(namespace, denial, (old, last) -> List.of(old.getFirst(), last.getFirst()));
        return false;
      }
      pods.merge(namespace, size, Long::sum);
      shares.put(
          namespace,
          new Native(
              share.uid, share.version + 1, share.written, share.enforced, share.used + size));
      return true;
    }

    /** The quota controller. */
    void count(String namespace) {
      shares.computeIfPresent(
          namespace,
          (_, it) ->
              it.written.equals(it.enforced) && it.used == pods.get(namespace)
                  ? it
                  : new Native(
                      it.uid, it.version + 1, it.written, it.written, pods.get(namespace)));
    }

    void deleteNamespace(String namespace) {
      List.of(pods, shares, denials).forEach(each -> each.remove(namespace));
    }

    View view() {
      return new View(new TreeMap<>(shares), new TreeSet<>(pods.keySet()), new TreeMap<>(denials));
    }
  }

  final class Leader {
    /** A member that is not here is known to be away. */
    final Map<Cluster, View> views = new LinkedHashMap<>();

    private Map<String, Grant> grants;
    private Escrow.Memory memory = Escrow.Memory.NONE;

    void watch(Cluster cluster) {
      views.compute(cluster, (_, _) -> cluster.cutOff ? null : cluster.view());
    }

    QuotaAllocation decide() {
      var quota = quota(hard, writtenOff);
      var members = clusters.stream().map(it -> new MemberShares(it.name, true, reading(it)));
      var allocation = Escrow.decide(quota, stored, members.toList(), memory, now);
      memory = allocation.memory();
      return allocation;
    }

    void publish(QuotaAllocation allocation) {
      grants = QuotaShares.of(allocation.quota(), allocation.ledger()).grants().orElse(null);
    }

    /** As {@link QuotaShares} plans them. */
    void send(Cluster cluster) {
      var view = views.get(cluster);
      if (view == null || grants == null || cluster.cutOff) {
        return;
      }
      for (var namespace : view.namespaces) {
        var basis = view.shares.get(namespace);
        if (basis == null) {
          inFlight.add(() -> create(cluster, namespace));
        } else {
          basis
              .seen()
              .grantAmong(grants)
              .filter(grant -> !grant.equals(basis.written))
              .ifPresent(grant -> inFlight.add(() -> update(cluster, namespace, basis, grant)));
        }
      }
    }

    private MemberShares.Reading reading(Cluster cluster) {
      var view = views.get(cluster);
      if (view == null) {
        return new MemberShares.Unread(Optional.of(Failure.unreachable("cut off")));
      }
      var shares = new HashMap<String, Share>();
      view.shares.forEach((namespace, share) -> shares.put(namespace, share.seen()));
      var demands = new HashSet<MemberShares.Demand>();
      view.denials.forEach(
          (namespace, all) ->
              all.forEach(
                  denial -> demands.add(new MemberShares.Demand(cluster.name, namespace, denial))));
      return new MemberShares.Read(shares, view.namespaces, Set.of(), demands, Optional.empty());
    }
  }

  ModelFleet(int members, long hard) {
    this.hard = hard;
    for (int i = 0; i < members; i++) {
      clusters.add(new Cluster("m" + i));
    }
    leaders.add(new Leader());
  }

  static Amounts pods(long count) {
    return new Amounts(Map.of(PODS, count));
  }

  static FleetQuota quota(long hard, Set<MemberName> writtenOff) {
    return new FleetQuota(
        ID,
        new QuotaScope(LabelSelector.matching("tenant", "shop"), Map.of()),
        pods(hard),
        writtenOff);
  }

  Leader leader() {
    return leaders.getLast();
  }

  Leader elect() {
    leaders.add(new Leader());
    return leader();
  }

  void save(QuotaLedger ledger) {
    if (!ledger.equals(stored)) {
      stored = ledger;
      storedVersion++;
    }
  }

  long limitsInForce() {
    return clusters.stream()
        .filter(cluster -> !writtenOff.contains(cluster.name))
        .flatMap(cluster -> cluster.shares.values().stream())
        .mapToLong(Native::inForce)
        .sum();
  }

  /** Everybody takes one turn, with no fault, and the clock moves on. */
  QuotaAllocation round(Duration length) {
    clusters.forEach(leader()::watch);
    var allocation = leader().decide();
    save(allocation.ledger());
    leader().publish(allocation);
    clusters.forEach(leader()::send);
    inFlight.forEach(Runnable::run);
    inFlight.clear();
    clusters.forEach(cluster -> cluster.pods.keySet().forEach(cluster::count));
    now = now.plus(length);
    return allocation;
  }

  /** Rounds, until the ledger has nothing more to do. */
  QuotaAllocation settle() {
    for (int quiet = 0, rounds = 0; rounds < 100; rounds++) {
      int before = storedVersion;
      var allocation = round(QuotaLedger.Entry.SETTLING);
      boolean settled =
          clusters.stream()
              .filter(cluster -> !cluster.cutOff)
              .flatMap(cluster -> stored.accountOf(cluster.name).values().stream())
              .allMatch(entry -> entry.state() == QuotaLedger.RecountState.SETTLED);
      quiet = storedVersion == before && settled ? quiet + 1 : 0;
      if (quiet == 2) {
        return allocation;
      }
    }
    throw new AssertionError("The ledger never comes to rest: " + stored);
  }

  private void create(Cluster cluster, String namespace) {
    if (cluster.pods.containsKey(namespace)) {
      cluster.shares.putIfAbsent(
          namespace, new Native("u" + ++uids, 0, new Grant(pods(0), 0), null, 0));
    }
  }

  private static void update(Cluster cluster, String namespace, Native basis, Grant grant) {
    if (basis.equals(cluster.shares.get(namespace))) {
      cluster.shares.put(
          namespace, new Native(basis.uid, basis.version + 1, grant, basis.enforced, basis.used));
    }
  }
}
