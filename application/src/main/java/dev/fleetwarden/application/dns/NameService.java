package dev.fleetwarden.application.dns;

import dev.fleetwarden.domain.dns.ClusterZone;
import dev.fleetwarden.domain.dns.Resolution;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Resolves {@code ….<member>.<fleet>} for each member that has DNS turned on. */
public final class NameService implements AutoCloseable {
  private final ServiceWatcher watcher;
  private final BooleanSupplier membersKnown;

  /** By the labels of the member's domain, of which a name with dots has more than two. */
  private final Map<List<String>, ServiceWatcher.Watch> watches = new ConcurrentHashMap<>();

  /** How many members' domains end in these labels. */
  private final Map<List<String>, Integer> branches = new ConcurrentHashMap<>();

  /**
   * What a name resolves to.
   *
   * @param origin the labels of the member's domain, which a {@link Rdata.Location} is relative to
   */
  public record Answer(List<String> origin, Resolution resolution) {}

  public NameService(ServiceWatcher watcher, BooleanSupplier membersKnown) {
    this.watcher = watcher;
    this.membersKnown = membersKnown;
  }

  /** The member is new, was edited, or has another connection. */
  public synchronized void update(Member member) {
    if (!member.has(Member.Feature.DNS)) {
      forget(member.id());
      return;
    }
    var domain = domainOf(member.id());
    var watch = watches.get(domain);
    if (watch == null) {
      watch = watcher.watch(member.id());
      watches.put(domain, watch);
      countBranches(domain, 1);
    }
    watch.follow();
  }

  public synchronized void forget(MemberId member) {
    var domain = domainOf(member);
    var watch = watches.remove(domain);
    if (watch != null) {
      watch.close();
      countBranches(domain, -1);
    }
  }

  /** Resolves lower-case labels, less those of the DNS domain, leftmost first. */
  public Answer resolve(List<String> labels) {
    // The longest domain first, so that the member "eu.prod" is not read as a name within "prod".
    for (int start = 0; start < labels.size() - 1; start++) {
      var domain = labels.subList(start, labels.size());
      var watch = watches.get(domain);
      if (watch != null && (start == 0 || ClusterZone.isTopLabel(labels.get(start - 1)))) {
        var within = labels.subList(0, start);
        return new Answer(
            domain,
            watch
                .directory()
                .map(directory -> new ClusterZone(directory).resolve(within))
                .orElse(Resolution.NOT_KNOWN_YET));
      }
    }
    if (labels.isEmpty() || branches.containsKey(labels)) {
      return new Answer(labels, Resolution.BRANCH);
    }
    return new Answer(
        labels, membersKnown.getAsBoolean() ? Resolution.NO_SUCH_NAME : Resolution.NOT_KNOWN_YET);
  }

  @Override
  public synchronized void close() {
    watches.values().forEach(ServiceWatcher.Watch::close);
  }

  private void countBranches(List<String> domain, int change) {
    for (int start = 1; start < domain.size(); start++) {
      branches.merge(
          domain.subList(start, domain.size()),
          change,
          (count, more) -> count + more == 0 ? null : count + more);
    }
  }

  private static List<String> domainOf(MemberId member) {
    return List.of((member.name() + "." + member.fleet()).split("\\.", -1));
  }
}
