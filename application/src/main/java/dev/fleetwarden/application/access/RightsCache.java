package dev.fleetwarden.application.access;

import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.runtime.BoundedWait;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.application.runtime.WorkQueue;
import dev.fleetwarden.domain.access.MemberRights;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.lock.MemberLocks;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The {@link MemberRights} of each gateway member, from the watches that the engine shares. */
public final class RightsCache implements Service, FleetRegistry.Listener {
  private static final BoundedWait FIRST_LISTING =
      new BoundedWait(Duration.ofMillis(25), Duration.ofSeconds(3));

  private final FleetRegistry registry;
  private final Map<MemberId, Cached> cache = new ConcurrentHashMap<>();
  private final WorkQueue<MemberId> warming = new WorkQueue<>("rights", this::warm);

  public RightsCache(FleetRegistry registry) {
    this.registry = registry;
  }

  /** Those of the members that have said what their RBAC is. A first listing is waited for. */
  public Map<MemberId, MemberRights> of(Collection<MemberId> members) {
    FIRST_LISTING.until(() -> members.stream().noneMatch(this::isListing));
    var known = new LinkedHashMap<MemberId, MemberRights>();
    for (var member : members) {
      observe(member)
          .filter(snapshot -> snapshot.knows(MemberRights.KINDS))
          .ifPresent(snapshot -> known.put(member, evaluate(member, snapshot)));
    }
    return known;
  }

  /** The locks that a member records. A first listing of their admission policies is waited for. */
  Optional<MemberLocks> locksOn(MemberId member) {
    return observe(member)
        .map(MemberLocks.footprint(MemberRights.KINDS))
        .flatMap(kinds -> awaitListing(member, kinds))
        .filter(seen -> seen.knows(MemberRights.KINDS))
        .map(MemberLocks::new);
  }

  /** Empty while the kinds are still being listed. */
  private Optional<Snapshot> awaitListing(MemberId member, Set<ResourceKind> kinds) {
    Predicate<Snapshot> settled = seen -> !isListing(seen, kinds);
    return FIRST_LISTING
        .until(
            () -> registry.link(member).map(link -> link.observe(kinds)),
            seen -> seen.stream().allMatch(settled))
        .filter(settled);
  }

  /** What a member that does not answer held when it was last asked about, if it ever was. */
  Optional<MemberRights> lastKnown(MemberId member) {
    return Optional.ofNullable(cache.get(member)).map(Cached::rights);
  }

  public MemberRights require(MemberId member) {
    var rights = of(List.of(member)).get(member);
    if (rights == null) {
      throw new Unavailable("The hub cannot read the roles and namespaces of " + member);
    }
    return rights;
  }

  private MemberRights evaluate(MemberId member, Snapshot snapshot) {
    var cached = cache.get(member);
    if (cached == null || !cached.basis().equals(snapshot)) {
      cached = new Cached(snapshot, new MemberRights(snapshot));
      cache.put(member, cached);
    }
    return cached.rights();
  }

  private boolean isListing(MemberId member) {
    return observe(member).filter(seen -> isListing(seen, MemberRights.KINDS)).isPresent();
  }

  private static boolean isListing(Snapshot seen, Set<ResourceKind> kinds) {
    return !seen.knows(kinds) && seen.obstacle(kinds).isEmpty();
  }

  private Optional<Snapshot> observe(MemberId member) {
    return registry
        .find(member)
        .filter(GatewayAuthorizer::isOpen)
        .flatMap(_ -> registry.link(member))
        .map(link -> link.observe(MemberRights.KINDS));
  }

  /** Starts the watches before anyone asks, and forgets a member that has gone. */
  private Next warm(MemberId member) {
    if (observe(member).isEmpty()
        && registry.find(member).filter(GatewayAuthorizer::isOpen).isEmpty()) {
      cache.remove(member);
    }
    return Next.REST;
  }

  @Override
  public void start() {
    registry.subscribe(this);
  }

  @Override
  public void memberChanged(MemberId member) {
    warming.add(member);
  }

  @Override
  public void close() {
    warming.close();
  }

  private record Cached(Snapshot basis, MemberRights rights) {}
}
