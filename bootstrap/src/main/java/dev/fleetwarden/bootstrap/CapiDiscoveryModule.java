package dev.fleetwarden.bootstrap;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.capi.discovery.CapiDiscovery;
import dev.fleetwarden.kubeclient.Mirrors;

/** The controller {@code capi-discovery}. */
final class CapiDiscoveryModule extends AbstractModule {
  @ProvidesIntoSet
  @Leading
  Service discovery(Mirrors mirrors) {
    return new CapiDiscovery(mirrors);
  }
}
