package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import dev.fleetwarden.application.delivery.DeliveryEngine;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.cli.Version;
import dev.fleetwarden.web.metrics.DeliveryMetrics;
import dev.fleetwarden.web.metrics.Gauges;
import dev.fleetwarden.web.metrics.Metrics;
import java.time.InstantSource;

/** What {@code /metrics} shows. A capability adds its own gauges. */
final class MetricsModule extends AbstractModule {
  @Provides
  @Singleton
  Metrics metrics(
      Leadership leadership, FleetRegistry registry, DeliveryEngine engine, InstantSource clock) {
    var metrics = new Metrics();
    metrics.add(Gauges.ofProcess(Version.current(), leadership::mayWrite));
    DeliveryMetrics.attach(metrics, registry, engine, clock);
    return metrics;
  }
}
