package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import com.google.inject.multibindings.Multibinder;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.dns.MemberNames;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.dns.DnsServer;
import dev.fleetwarden.dns.KubernetesServiceWatcher;
import dev.fleetwarden.hub.fleet.MemberClusterController;
import dev.fleetwarden.kubeclient.watch.MemberConnections;

/** The DNS server, which every replica runs. */
final class DnsModule extends AbstractModule {
  @Override
  protected void configure() {
    var services = Multibinder.newSetBinder(binder(), Service.class);
    services.addBinding().to(MemberNames.class);
    services.addBinding().to(DnsServer.class);
  }

  @Provides
  @Singleton
  MemberNames names(
      FleetRegistry registry,
      MemberConnections connections,
      MemberClusterController memberController) {
    return new MemberNames(
        registry, new KubernetesServiceWatcher(connections), memberController::isReady);
  }

  @Provides
  @Singleton
  DnsServer server(RunOptions options, MemberNames members) {
    return new DnsServer(
        options.dns.address().orElseThrow(), options.dns.domain(), members.names());
  }
}
