package dev.fleetwarden.bootstrap;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.api.controlplane.LocalControlPlane;
import dev.fleetwarden.application.controlplane.TendControlPlane;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.hub.controlplane.HubEnrolments;
import dev.fleetwarden.hub.controlplane.LocalControlPlanes;
import dev.fleetwarden.kubeclient.Mirrors;
import dev.fleetwarden.local.controlplane.LocalProvider;
import dev.fleetwarden.pki.controlplane.SelfSignedAuthority;
import java.time.InstantSource;

/** The controller {@code local}. */
final class LocalModule extends AbstractModule {
  @ProvidesIntoSet
  RequiredKind kind() {
    return new RequiredKind(LocalControlPlane.class);
  }

  @ProvidesIntoSet
  @Leading
  Service controller(RunOptions options, Mirrors mirrors, InstantSource clock, Closer closer) {
    var provider =
        closer.add(
            new LocalProvider(options.controlPlanes.localDirectory(), SelfSignedAuthority::new));
    return new LocalControlPlanes(
        mirrors, new TendControlPlane<>(provider, new HubEnrolments(mirrors), clock), clock);
  }
}
