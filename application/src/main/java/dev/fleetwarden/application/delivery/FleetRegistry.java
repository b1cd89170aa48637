package dev.fleetwarden.application.delivery;

import dev.fleetwarden.domain.delivery.ResourceKind;
import dev.fleetwarden.domain.fleet.Connection;
import dev.fleetwarden.domain.fleet.Fleet;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.fleet.Standing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who is enrolled in each fleet, how each member answers, and the link to it. */
public final class FleetRegistry implements AutoCloseable {
  private final MemberConnector connector;
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final Map<FleetName, Map<MemberName, Entry>> entries = new ConcurrentHashMap<>();
  private final Map<FleetName, Fleet> fleets = new ConcurrentHashMap<>();
  private boolean closed;

  public FleetRegistry(MemberConnector connector) {
    this.connector = connector;
  }

  /** The listener first hears of each member that is there already. */
  public synchronized void subscribe(Listener listener) {
    listeners.add(listener);
    fleets
        .values()
        .forEach(
            fleet ->
                fleet
                    .members()
                    .values()
                    .forEach(standing -> listener.standingChanged(standing.id())));
  }

  /** Counts a new member in, as connecting, before its credential has been read. */
  public synchronized void introduce(Member member) {
    if (!closed && find(member.id()).isEmpty()) {
      entry(member);
      settle(member.id().fleet());
    }
  }

  /** Adds or updates a member. It reconnects only if {@code access} has changed. */
  public synchronized void enrol(Member member, MemberAccess access) {
    if (closed) {
      return;
    }
    var entry = entry(member);
    if (!access.equals(entry.access)) {
      // A renewed credential is no outage: the member stands as it is until the new link has an
      // answer.
      if (entry.access == null || !entry.access.server().equals(access.server())) {
        entry.connection = new Connection.Connecting(access.server());
      }
      entry.disconnect();
      entry.access = access;
      var line = new Line(member.id(), entry);
      entry.line = line;
      entry.link = connector.connect(member.id(), access, line);
    }
    settle(member.id().fleet());
  }

  /** Adds or updates a member that cannot be connected to, for the reason given. */
  public synchronized void refuse(Member member, Connection.Down reason) {
    var entry = entry(member);
    entry.disconnect();
    entry.connection = reason;
    settle(member.id().fleet());
  }

  /** Only disconnects. */
  public synchronized void remove(MemberId id) {
    var members = entries.get(id.fleet());
    var entry = members == null ? null : members.remove(id.name());
    if (entry != null) {
      entry.disconnect();
      settle(id.fleet());
    }
  }

  public Fleet fleet(FleetName name) {
    return fleets.getOrDefault(name, Fleet.EMPTY);
  }

  public Set<FleetName> fleetNames() {
    return Set.copyOf(fleets.keySet());
  }

  public Optional<Standing> find(MemberId id) {
    return fleet(id.fleet()).find(id.name());
  }

  /** The link to a member, while it is connected and no duplicate. */
  public Optional<MemberLink> link(MemberId id) {
    return find(id)
        .filter(Standing::isConnected)
        .map(_ -> entries.get(id.fleet()))
        .map(members -> members.get(id.name()))
        .map(entry -> entry.link);
  }

  @Override
  public synchronized void close() {
    closed = true;
    listeners.clear();
    entries.values().forEach(members -> members.values().forEach(Entry::disconnect));
  }

  private Entry entry(Member member) {
    var members = entries.computeIfAbsent(member.id().fleet(), _ -> new ConcurrentHashMap<>());
    var entry = members.computeIfAbsent(member.id().name(), _ -> new Entry(member));
    entry.member = entry.member.lastKnownCluster().map(member::knownAs).orElse(member);
    return entry;
  }

  private void settle(FleetName name) {
    var before = fleet(name);
    var members = entries.getOrDefault(name, Map.of());
    var after =
        Fleet.of(
            members.values().stream()
                .map(entry -> new Standing(entry.member, entry.connection))
                .toList());
    if (members.isEmpty()) {
      entries.remove(name);
      fleets.remove(name);
    } else {
      fleets.put(name, after);
    }
    Stream.concat(
            after.members().values().stream()
                .filter(now -> !now.equals(before.members().get(now.id().name()))),
            before.members().values().stream()
                .filter(then -> !members.containsKey(then.id().name())))
        .forEach(
            standing -> listeners.forEach(listener -> listener.standingChanged(standing.id())));
  }

  /** Hears of changes. It must not block: wake a queue, and look from there. */
  public interface Listener {
    /** The member was added, changed or removed, or answers differently. */
    default void standingChanged(MemberId member) {}

    default void observed(MemberId member, ResourceKind kind) {}
  }

  private static final class Entry {
    Member member;
    Connection connection = new Connection.Connecting("");
    @Nullable MemberAccess access;
    @Nullable Line line;
    volatile @Nullable MemberLink link;

    Entry(Member member) {
      this.member = member;
    }

    void disconnect() {
      var old = link;
      access = null;
      line = null;
      link = null;
      if (old != null) {
        old.close();
      }
    }
  }

  /** One link's voice, which falls silent when the link is replaced. */
  private final class Line implements MemberLink.Listener {
    private final MemberId id;
    private final Entry entry;

    Line(MemberId id, Entry entry) {
      this.id = id;
      this.entry = entry;
    }

    @Override
    public void answered(Connection connection) {
      synchronized (FleetRegistry.this) {
        if (!equals(entry.line)) {
          return;
        }
        if (connection instanceof Connection.Connected connected) {
          entry.member = entry.member.knownAs(connected.cluster());
        }
        if (connection.equals(entry.connection)) {
          // Connected anew to the same cluster: whoever observes it must ask again.
          listeners.forEach(listener -> listener.standingChanged(id));
        } else {
          entry.connection = connection;
          settle(id.fleet());
        }
      }
    }

    @Override
    public void changed(ResourceKind kind) {
      listeners.forEach(listener -> listener.observed(id, kind));
    }
  }
}
