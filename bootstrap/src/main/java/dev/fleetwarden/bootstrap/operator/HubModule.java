package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import com.google.inject.multibindings.Multibinder;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.hub.runtime.SystemNamespace;
import dev.fleetwarden.kubeclient.control.Events;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import java.time.InstantSource;
import java.util.Optional;

/** The operator's settings, and its one connection to the hub. */
final class HubModule extends AbstractModule {
  private final RunOptions options;
  private final Terminal terminal;
  private final Closer closer;

  HubModule(RunOptions options, Terminal terminal, Closer closer) {
    this.options = options;
    this.terminal = terminal;
    this.closer = closer;
  }

  @Override
  protected void configure() {
    binder().requireExplicitBindings();
    binder().disableCircularProxies();
    bind(RunOptions.class).toInstance(options);
    bind(Terminal.class).toInstance(terminal);
    bind(Closer.class).toInstance(closer);
    bind(Leadership.class).toInstance(new Leadership());
    bind(InstantSource.class).toInstance(InstantSource.system());
    bind(SystemNamespace.class).toInstance(new SystemNamespace(options.systemNamespace()));
    Multibinder.newSetBinder(binder(), Service.class);
    Multibinder.newSetBinder(binder(), Service.class, LeaderOnly.class);
  }

  @Provides
  @Singleton
  KubeConnection hub(Leadership leadership) {
    return closer.add(KubeConnection.open(options.hub.access(terminal), leadership::mayWrite));
  }

  @Provides
  @Singleton
  WatchCaches caches(KubeConnection hub) {
    return closer.add(
        new WatchCaches(hub, options.namespaces(), Optional.of(options.systemNamespace())));
  }

  @Provides
  @Singleton
  Events events(KubeConnection hub) {
    return closer.add(new Events(hub));
  }
}
