package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.multibindings.Multibinder;
import dev.fleetwarden.application.controlplane.WriteFence;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.kubeclient.control.Events;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.pki.controlplane.SelfSignedAuthority;
import dev.fleetwarden.platform.Platform;
import dev.fleetwarden.platform.PlatformContext;
import java.time.InstantSource;
import java.util.List;

/** The controllers of the platforms that are turned on. */
final class PlatformsModule extends AbstractModule {
  private final List<Platform> platforms;

  PlatformsModule(List<Platform> platforms) {
    this.platforms = platforms;
  }

  @Override
  protected void configure() {
    var kinds = Multibinder.newSetBinder(binder(), RequiredKind.class);
    var services = Multibinder.newSetBinder(binder(), Service.class, LeaderOnly.class);
    var context = getProvider(PlatformContext.class);
    for (var platform : platforms) {
      platform
          .requiredKinds()
          .forEach(type -> kinds.addBinding().toInstance(new RequiredKind(type)));
      for (var controller : platform.controllers()) {
        services.addBinding().toProvider(() -> controller.apply(context.get()));
      }
    }
  }

  @Provides
  PlatformContext context(
      WatchCaches caches,
      Events events,
      InstantSource clock,
      RunOptions options,
      Leadership leadership,
      Terminal terminal,
      Closer closer) {
    return new PlatformContext(
        caches,
        events,
        clock,
        options.systemNamespace(),
        new WriteFence(leadership::mayWrite),
        terminal.environment(),
        SelfSignedAuthority::new,
        closer::add);
  }
}
