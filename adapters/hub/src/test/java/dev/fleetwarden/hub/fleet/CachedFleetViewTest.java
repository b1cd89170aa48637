package dev.fleetwarden.hub.fleet;

import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.api.fleet.MemberClusterSpec;
import dev.fleetwarden.application.fleet.FleetView;
import dev.fleetwarden.application.fleet.FleetViewContract;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.hub.access.RelayedHub;
import dev.fleetwarden.hub.runtime.HubKinds;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;

class CachedFleetViewTest extends FleetViewContract {
  @AutoClose private final RelayedHub hub = new RelayedHub();
  private final Map<String, String> namespaces =
      Map.of("bank", hub.cluster.newNamespace("bank"), "shop", hub.cluster.newNamespace("shop"));

  @AutoClose
  private final WatchCaches caches = new WatchCaches(hub.connection, namespaces.values());

  private CachedFleetView view;

  @BeforeEach
  void start() {
    new HubKinds(hub.connection).install(List.of(MemberCluster.class));
    view = new CachedFleetView(caches, List.of(MemberCluster.class));
  }

  @AfterEach
  void removeMembers() {
    for (var namespace : namespaces.values()) {
      hub.cluster.client().resources(MemberCluster.class).inNamespace(namespace).delete();
    }
  }

  @Override
  protected FleetView view() {
    return view;
  }

  @Override
  protected FleetName fleet(String prefix) {
    return new FleetName(namespaces.get(prefix));
  }

  @Override
  protected void add(MemberId member) {
    hub.connection.client().resource(resourceOf(member)).create();
  }

  @Override
  protected void remove(MemberId member) {
    hub.connection.client().resource(resourceOf(member)).delete();
  }

  @Override
  protected void disconnect() {
    hub.setDown(true);
  }

  private static MemberCluster resourceOf(MemberId member) {
    var resource =
        ObjectName.named(new MemberCluster(), member.fleet().value(), member.name().value());
    resource.setSpec(MemberClusterSpec.forSecret("absent"));
    return resource;
  }
}
