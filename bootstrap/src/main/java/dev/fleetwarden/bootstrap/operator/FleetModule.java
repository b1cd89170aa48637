package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.application.delivery.DeliveryEngine;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.fleet.FleetView;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.hub.fleet.CachedFleetView;
import dev.fleetwarden.hub.fleet.FleetContext;
import dev.fleetwarden.hub.fleet.MemberClusterController;
import dev.fleetwarden.kubeclient.control.Events;
import dev.fleetwarden.kubeclient.watch.MemberConnections;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.member.delivery.AuditTrail;
import dev.fleetwarden.member.delivery.KubeMemberConnector;
import dev.fleetwarden.platform.FileKinds;
import java.time.InstantSource;
import java.util.Set;

/** The members' links and the engine, which every capability shares. */
final class FleetModule extends AbstractModule {
  @Override
  protected void configure() {
    Constructors.bind(binder(), MemberConnections.class, MemberClusterController.class);
    Multibinder.newSetBinder(binder(), Service.class)
        .addBinding()
        .to(MemberClusterController.class);
  }

  @ProvidesIntoSet
  RequiredKind kind() {
    return new RequiredKind(MemberCluster.class);
  }

  @Provides
  @Singleton
  FleetRegistry registry(MemberConnections connections, Leadership leadership, Closer closer) {
    return closer.add(
        new FleetRegistry(new KubeMemberConnector(connections, leadership::mayWrite)));
  }

  @Provides
  @Singleton
  DeliveryEngine engine(FleetRegistry registry, InstantSource clock, Closer closer) {
    var engine = closer.add(new DeliveryEngine(registry, clock));
    engine.subscribe(new AuditTrail());
    return engine;
  }

  @Provides
  FleetContext context(
      WatchCaches caches,
      FleetRegistry registry,
      MemberClusterController members,
      DeliveryEngine engine,
      Events events,
      InstantSource clock) {
    return new FleetContext(caches, registry, members.synced(), engine, events, clock);
  }

  /** Of the kinds that this operator looks after, which are all that it may read. */
  @Provides
  @Singleton
  FleetView view(WatchCaches caches, Set<RequiredKind> required) {
    return new CachedFleetView(
        caches,
        FileKinds.summarized().stream()
            .filter(kind -> required.contains(new RequiredKind(kind)))
            .toList());
  }
}
