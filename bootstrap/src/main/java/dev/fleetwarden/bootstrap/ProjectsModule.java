package dev.fleetwarden.bootstrap;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.api.project.ProjectPolicyResource;
import dev.fleetwarden.application.delivery.FleetRegistry;
import dev.fleetwarden.application.project.AllocateProjects;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.hub.delivery.PolicyHub;
import dev.fleetwarden.hub.project.ConfigMapLedgerStore;
import dev.fleetwarden.hub.project.ProjectPolicyReconciler;
import dev.fleetwarden.web.metrics.Metrics;
import dev.fleetwarden.web.metrics.Readings;

/** The controller {@code projects}. */
final class ProjectsModule extends AbstractModule {
  @ProvidesIntoSet
  RequiredKind kind() {
    return new RequiredKind(ProjectPolicyResource.class);
  }

  @ProvidesIntoSet
  @Leading
  Service reconciler(PolicyHub hub, FleetRegistry registry, Metrics metrics, Closer closer) {
    var store = new ConfigMapLedgerStore(hub.mirrors().connection());
    var allocator = closer.add(new AllocateProjects(registry, hub.engine(), store, hub.clock()));
    metrics.add(Readings.ofProjects(allocator));
    return new ProjectPolicyReconciler(hub, allocator);
  }
}
