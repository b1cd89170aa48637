package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.capi.discovery.CapiClusterController;
import dev.fleetwarden.kubeclient.watch.WatchCaches;

/** The controller {@code capi-discovery}. */
final class CapiDiscoveryModule extends AbstractModule {
  @ProvidesIntoSet
  @LeaderOnly
  Service discovery(WatchCaches caches) {
    return new CapiClusterController(caches);
  }
}
