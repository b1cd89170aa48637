package dev.fleetwarden.bootstrap;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.api.certificate.CertificateLeaseResource;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.hub.certificate.LeaseContext;
import dev.fleetwarden.hub.certificate.LeaseController;
import dev.fleetwarden.hub.certificate.TokenController;
import dev.fleetwarden.kubeclient.Events;
import dev.fleetwarden.kubeclient.Mirrors;
import dev.fleetwarden.pki.certificate.BouncyCastlePki;
import dev.fleetwarden.web.metrics.Metrics;
import dev.fleetwarden.web.metrics.RotationMetrics;
import java.time.InstantSource;

/** The controller {@code certificates}: leases, and the tokens of members that have no signer. */
final class CertificatesModule extends AbstractModule {
  @ProvidesIntoSet
  RequiredKind kind() {
    return new RequiredKind(CertificateLeaseResource.class);
  }

  @Provides
  @Singleton
  LeaseContext context(Events events, InstantSource clock, Leadership leadership, Metrics metrics) {
    return new LeaseContext(
        new BouncyCastlePki(),
        events,
        clock,
        leadership::mayWrite,
        RotationMetrics.attach(metrics, "certificates"));
  }

  @ProvidesIntoSet
  @Leading
  Service leases(Mirrors mirrors, LeaseContext context) {
    return new LeaseController(mirrors, context);
  }

  @ProvidesIntoSet
  @Leading
  Service tokens(Mirrors mirrors, LeaseContext context) {
    return new TokenController(mirrors, context);
  }
}
