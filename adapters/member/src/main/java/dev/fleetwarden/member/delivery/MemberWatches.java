package dev.fleetwarden.member.delivery;

import dev.fleetwarden.application.runtime.WorkQueue;
import dev.fleetwarden.domain.admission.FeatureGate;
import dev.fleetwarden.domain.admission.ServedResource;
import dev.fleetwarden.domain.admission.ServerState;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.object.Selection;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.fleet.KubernetesVersion;
import dev.fleetwarden.domain.lock.OwnIdentity;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.ListQuery;
import dev.fleetwarden.kubeclient.watch.ListWatch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A member's watches during one unbroken spell of being connected. */
final class MemberWatches implements AutoCloseable {
  private final KubeConnection connection;
  private final KubernetesVersion version;
  private final Consumer<ResourceKind> onChange;
  private final ApiDiscovery discovery;
  private final Retention retention;
  private final Map<ResourceKind, KindWatch> watches = new HashMap<>();
  private final WorkQueue<KindWatch> discoveries =
      new WorkQueue<>("discovery", KindWatch::discover);
  private final Map<ResourceKind, MemberProbe> probes = new HashMap<>();
  private final WorkQueue<MemberProbe> probeReads = new WorkQueue<>("probes", MemberProbe::read);
  private @Nullable ListWatch<String> crds;
  private boolean closed;

  MemberWatches(
      KubeConnection connection,
      KubernetesVersion version,
      Retention retention,
      Consumer<ResourceKind> onChange) {
    this.retention = retention;
    this.connection = connection;
    this.version = version;
    this.onChange = onChange;
    this.discovery = new ApiDiscovery(connection);
  }

  KubernetesVersion version() {
    return version;
  }

  /** Asks for what those of the kinds that are narrowed select. */
  void select(Set<ResourceKind> kinds) {
    selections(kinds).forEach((kind, some) -> watch(kind).select(some));
  }

  void deselect(Set<ResourceKind> kinds) {
    selections(kinds).forEach((kind, some) -> watch(kind).deselect(some));
  }

  private static Map<ResourceKind, Set<Selection>> selections(Set<ResourceKind> kinds) {
    var selections = new HashMap<ResourceKind, Set<Selection>>();
    for (var kind : kinds) {
      kind.selection()
          .ifPresent(
              some ->
                  selections.computeIfAbsent(kind.unnarrowed(), _ -> new HashSet<>()).add(some));
    }
    return selections;
  }

  synchronized Listing listing(ResourceKind kind) {
    var probe = watches.containsKey(kind) ? null : probes.computeIfAbsent(kind, this::startProbe);
    return probe == null ? watch(kind).listing() : probe.listing();
  }

  /** Null for a kind of object, which is watched. */
  private @Nullable MemberProbe startProbe(ResourceKind kind) {
    MemberProbe probe;
    if (kind.equals(FeatureGate.KIND)) {
      probe = new GateWatch(connection, discovery, onChange);
    } else if (kind.equals(ServerState.KIND)) {
      probe = new ServerStateProbe(connection, onChange);
    } else if (kind.equals(OwnIdentity.KIND)) {
      probe = new OwnIdentityProbe(connection, onChange);
    } else if (ServedResource.isList(kind)) {
      probe = new ResourceListProbe(kind, discovery, onChange);
    } else {
      return null;
    }
    probeReads.add(probe);
    return probe;
  }

  synchronized KindWatch watch(ResourceKind kind) {
    var watch = watches.get(kind);
    if (watch == null) {
      watch = new KindWatch(kind, connection, discovery, retention, onChange, discoveries::add);
      watches.put(kind, watch);
      if (!closed) {
        discoveries.add(watch);
        if (crds == null && ApiDiscovery.mayBeCustom(kind)) {
          var query = ListQuery.of(ApiResource.CRDS).metadataOnly();
          crds =
              ListWatch.start(
                  connection,
                  query,
                  crd -> crd.path("metadata").path("name").asText(),
                  new CrdListener());
        }
      }
    }
    return watch;
  }

  /** The server may have restarted, with other flags. */
  synchronized void rediscover() {
    rediscoverKinds();
    probes.values().forEach(probeReads::add);
  }

  private synchronized void rediscoverKinds() {
    discovery.forget();
    watches.values().forEach(discoveries::add);
  }

  @Override
  public synchronized void close() {
    closed = true;
    discoveries.close();
    probeReads.close();
    probes.values().forEach(MemberProbe::close);
    watches.values().forEach(KindWatch::close);
    if (crds != null) {
      crds.close();
    }
  }

  private synchronized void crdChanged(String name) {
    // Its age is about to matter, and either clock may have been set since they were compared.
    Optional.ofNullable(probes.get(ServerState.KIND)).ifPresent(probeReads::add);
    var group = name.substring(name.indexOf('.') + 1);
    watches.forEach(
        (kind, watch) -> {
          if (kind.group().equals(group)) {
            watch.expectNews();
          }
        });
  }

  private final class CrdListener implements ListWatch.Listener<String> {
    @Override
    public void listed(List<String> names, String resourceVersion) {
      rediscoverKinds();
    }

    @Override
    public void changed(String name, String resourceVersion) {
      crdChanged(name);
    }

    @Override
    public void deleted(String name, String resourceVersion) {
      crdChanged(name);
    }
  }
}
