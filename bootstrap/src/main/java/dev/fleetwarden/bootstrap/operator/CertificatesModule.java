package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.api.certificate.CertificateLeaseResource;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.hub.certificate.CertificateLeaseController;
import dev.fleetwarden.hub.certificate.LeaseContext;
import dev.fleetwarden.hub.certificate.MemberTokenController;
import dev.fleetwarden.kubeclient.control.Events;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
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
  @LeaderOnly
  Service leases(WatchCaches caches, LeaseContext context) {
    return new CertificateLeaseController(caches, context);
  }

  @ProvidesIntoSet
  @LeaderOnly
  Service tokens(WatchCaches caches, LeaseContext context) {
    return new MemberTokenController(caches, context);
  }
}
