package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.api.quota.FleetQuotaResource;
import dev.fleetwarden.application.quota.LendQuotas;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.hub.fleet.FleetContext;
import dev.fleetwarden.hub.quota.ConfigMapQuotaLedgers;
import dev.fleetwarden.hub.quota.FleetQuotaController;
import dev.fleetwarden.hub.runtime.SystemNamespace;
import dev.fleetwarden.web.metrics.Gauges;
import dev.fleetwarden.web.metrics.Metrics;

/** FleetQuotas, which the controller {@code projects} looks after too. */
final class QuotasModule extends AbstractModule {
  @ProvidesIntoSet
  RequiredKind kind() {
    return new RequiredKind(FleetQuotaResource.class);
  }

  @ProvidesIntoSet
  @LeaderOnly
  Service controller(FleetContext fleet, SystemNamespace system, Metrics metrics, Closer closer) {
    var store = new ConfigMapQuotaLedgers(fleet.caches().connection());
    var quotas = closer.add(new LendQuotas(fleet.registry(), fleet.engine(), store, fleet.clock()));
    metrics.add(Gauges.ofQuotas(quotas));
    return new FleetQuotaController(fleet, quotas, system);
  }
}
