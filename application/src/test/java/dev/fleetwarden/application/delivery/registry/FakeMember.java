package dev.fleetwarden.application.delivery.registry;

import dev.fleetwarden.application.cluster.ClientCredential;
import dev.fleetwarden.application.cluster.ClusterAccess;
import dev.fleetwarden.application.cluster.Endpoint;
import dev.fleetwarden.domain.delivery.object.Content;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.ObjectVersion;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.object.Write;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.ClusterId;
import dev.fleetwarden.domain.fleet.ConnectionState;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.KubernetesVersion;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.rbac.BindingContent;
import dev.fleetwarden.domain.rbac.RbacKinds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A member in memory that conflicts, refuses, hangs and disconnects, as a real one does. */
public final class FakeMember {
  private static final KubernetesVersion VERSION = new KubernetesVersion("v1.34.3");

  private final MemberId id;
  private final Map<ObjectKey, LiveObject> objects = new HashMap<>();
  private final List<Link> links = new CopyOnWriteArrayList<>();
  private final List<Write> received = new CopyOnWriteArrayList<>();
  private final Set<ResourceKind> watched = ConcurrentHashMap.newKeySet();
  private final Set<ResourceKind> served = ConcurrentHashMap.newKeySet();
  private final Set<ObjectKey> finalized = ConcurrentHashMap.newKeySet();
  private final Map<ResourceKind, Listing> unlisted = new ConcurrentHashMap<>();
  private volatile Function<Write, Optional<Failure>> gate = _ -> Optional.empty();
  private volatile boolean down;
  private volatile ConnectionState.Down outage =
      new ConnectionState.Down(ConnectionState.Cause.UNREACHABLE, "connection refused");
  private long version;

  FakeMember(MemberId id) {
    this.id = id;
  }

  public MemberId id() {
    return id;
  }

  public ClusterAccess access() {
    return new ClusterAccess(new Endpoint(server(), Optional.empty()), ClientCredential.NONE);
  }

  /** With no labels, as a use case is given it. */
  public ResolvedMember resolved() {
    return resolved(Labels.NONE);
  }

  public ResolvedMember resolved(Labels labels) {
    return new ResolvedMember.Reachable(Member.of(id, labels), access());
  }

  public String server() {
    return "https://" + id.name() + "." + id.fleet() + ".invalid";
  }

  /** Sees each write before it is stored, and may block, interfere or refuse it. */
  public void intercept(Function<Write, Optional<Failure>> interceptor) {
    gate = interceptor;
  }

  public void setDown(boolean isDown) {
    down = isDown;
    links.forEach(Link::greet);
  }

  public void revokeCredential() {
    outage = new ConnectionState.Down(ConnectionState.Cause.UNAUTHORIZED, "Unauthorized");
    setDown(true);
  }

  /** Answers so for the kind; with null, in full again. */
  public void list(ResourceKind kind, Listing listing) {
    unlisted.compute(kind, (_, _) -> listing);
    announce(kind);
  }

  /** Serves these cluster-scoped kinds too, beside RBAC and namespaces. */
  public void serve(ResourceKind... kinds) {
    served.addAll(List.of(kinds));
  }

  public void addFinalizer(ObjectKey key) {
    finalized.add(key);
  }

  /** Someone else's write. */
  public void put(ObjectKey key, Metadata metadata, Content content) {
    store(key, metadata, content);
    announce(key.kind());
  }

  public void remove(ObjectKey key) {
    synchronized (this) {
      objects.remove(key);
    }
    announce(key.kind());
  }

  public synchronized Optional<LiveObject> find(ObjectKey key) {
    return Optional.ofNullable(objects.get(key));
  }

  public synchronized List<String> names() {
    return objects.keySet().stream().map(ObjectKey::name).sorted().toList();
  }

  /** Each write that arrived, stored or not, such as {@code create oncall}. */
  public List<String> writes() {
    return received.stream().map(write -> write.verb() + " " + write.key().name()).toList();
  }

  /** The kinds that any link has been asked for. */
  public Set<ResourceKind> watched() {
    return Set.copyOf(watched);
  }

  public int openLinks() {
    return links.size();
  }

  MemberLink connect(MemberLink.Listener listener) {
    var link = new Link(listener);
    links.add(link);
    Thread.startVirtualThread(link::greet);
    return link;
  }

  private void announce(ResourceKind kind) {
    links.forEach(link -> link.listener.changed(kind));
  }

  private synchronized LiveObject store(ObjectKey key, Metadata metadata, Content content) {
    var next = Long.toString(++version);
    var uid = find(key).map(known -> known.version().uid()).orElse(id + "-uid-" + next);
    var stored = new LiveObject(key, new ObjectVersion(uid, next), metadata, content);
    objects.put(key, stored);
    return stored;
  }

  private synchronized Optional<Failure> check(Write write) {
    var known = find(write.key());
    var version = known.map(LiveObject::version);
    if (down) {
      return Optional.of(Failure.unreachable("connection refused"));
    }
    boolean stale =
        switch (write) {
          case Write.Create _ -> known.isPresent();
          case Write.Update update -> !version.equals(Optional.of(update.basis().version()));
          case Write.Delete delete ->
              known.isPresent() && !version.equals(Optional.of(delete.basis().version()));
        };
    if (stale) {
      return Optional.of(new Failure.Stale("the object has changed"));
    }
    if (write instanceof Write.Update update
        && update.content() instanceof BindingContent binding
        && !binding.role().equals(BindingContent.of(update.basis()).role())) {
      return Optional.of(new Failure.Terminal(Failure.Reason.REJECTED, "cannot change roleRef"));
    }
    return Optional.empty();
  }

  private synchronized WriteResult apply(Write write) {
    var refusal = check(write);
    if (refusal.isPresent()) {
      return new WriteResult.Failed(refusal.get());
    }
    if (write instanceof Write.Delete(var basis) && finalized.contains(write.key())) {
      var metadata =
          new Metadata(basis.metadata().labels(), basis.metadata().annotations(), false, true);
      return new WriteResult.Done(Optional.of(store(write.key(), metadata, basis.content())));
    }
    var stored = write.projection().map(next -> store(next.key(), next.metadata(), next.content()));
    if (stored.isEmpty()) {
      objects.remove(write.key());
    }
    return new WriteResult.Done(stored);
  }

  private synchronized Listing listing(ResourceKind kind) {
    if (down) {
      return Listing.PENDING;
    }
    if (!RbacKinds.ALL.contains(kind)
        && !kind.equals(ResourceKind.NAMESPACE)
        && !served.contains(kind)) {
      return Listing.NOT_SERVED;
    }
    var ofKind = new HashMap<>(objects);
    ofKind.keySet().removeIf(key -> !key.kind().equals(kind));
    return unlisted.getOrDefault(
        kind,
        new Listing.Complete(
            "v1", kind.equals(RbacKinds.ROLE) || kind.equals(RbacKinds.ROLE_BINDING), ofKind));
  }

  private final class Link implements MemberLink {
    private final Listener listener;

    Link(Listener listener) {
      this.listener = listener;
    }

    synchronized void greet() {
      listener.answered(
          down
              ? outage
              : new ConnectionState.Connected(
                  server(), new ClusterId(id.name().toString()), VERSION));
    }

    @Override
    public Snapshot observe(Set<ResourceKind> kinds) {
      watched.addAll(kinds);
      return new Snapshot(
          VERSION,
          kinds.stream()
              .collect(
                  Collectors.toMap(
                      kind -> kind,
                      kind -> links.contains(this) ? listing(kind) : Listing.PENDING)));
    }

    @Override
    public void forget(Set<ResourceKind> narrowed) {
      watched.removeAll(narrowed);
    }

    @Override
    public WriteResult write(Write write) {
      if (!links.contains(this)) {
        return new WriteResult.Failed(Failure.unreachable("closed"));
      }
      received.add(write);
      var result =
          gate.apply(write).<WriteResult>map(WriteResult.Failed::new).orElseGet(() -> apply(write));
      if (result instanceof WriteResult.Done) {
        announce(write.key().kind());
      }
      return result;
    }

    @Override
    public Optional<Failure> dryRun(Write write) {
      return check(write);
    }

    @Override
    public void close() {
      links.remove(this);
    }
  }
}
