package dev.fleetwarden.member.delivery;

import dev.fleetwarden.application.runtime.WorkQueue;
import dev.fleetwarden.domain.admission.FeatureGate;
import dev.fleetwarden.domain.delivery.Listing;
import dev.fleetwarden.domain.delivery.ResourceKind;
import dev.fleetwarden.domain.fleet.KubernetesVersion;
import dev.fleetwarden.kubeclient.ApiResource;
import dev.fleetwarden.kubeclient.KubeConnection;
import dev.fleetwarden.kubeclient.ListQuery;
import dev.fleetwarden.kubeclient.ListWatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A member's watches during one unbroken spell of being connected. */
final class Session implements AutoCloseable {
  private final KubeConnection connection;
  private final KubernetesVersion version;
  private final Consumer<ResourceKind> onChange;
  private final Discovery discovery;
  private final Map<ResourceKind, KindWatch> watches = new HashMap<>();
  private final WorkQueue<KindWatch> discoveries =
      new WorkQueue<>("discovery", KindWatch::discover);
  private final WorkQueue<GateWatch> gateReads = new WorkQueue<>("gates", GateWatch::read);
  private @Nullable GateWatch gates;
  private @Nullable ListWatch<String> crds;
  private boolean closed;

  Session(KubeConnection connection, KubernetesVersion version, Consumer<ResourceKind> onChange) {
    this.connection = connection;
    this.version = version;
    this.onChange = onChange;
    this.discovery = new Discovery(connection);
  }

  KubernetesVersion version() {
    return version;
  }

  synchronized Listing listing(ResourceKind kind) {
    if (!kind.equals(FeatureGate.KIND)) {
      return watch(kind).listing();
    }
    if (gates == null) {
      gates = new GateWatch(connection, discovery, onChange);
      gateReads.add(gates);
    }
    return gates.listing();
  }

  synchronized KindWatch watch(ResourceKind kind) {
    var watch = watches.get(kind);
    if (watch == null) {
      watch = new KindWatch(kind, connection, discovery, onChange, discoveries::add);
      watches.put(kind, watch);
      if (!closed) {
        discoveries.add(watch);
        if (crds == null && Discovery.mayBeCustom(kind)) {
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
    if (gates != null) {
      gateReads.add(gates);
    }
  }

  private synchronized void rediscoverKinds() {
    discovery.forget();
    watches.values().forEach(discoveries::add);
  }

  @Override
  public synchronized void close() {
    closed = true;
    discoveries.close();
    gateReads.close();
    watches.values().forEach(KindWatch::close);
    if (crds != null) {
      crds.close();
    }
  }

  private synchronized void crdChanged(String name) {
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
