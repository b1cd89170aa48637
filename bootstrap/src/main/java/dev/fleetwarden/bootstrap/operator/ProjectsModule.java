package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.api.project.ProjectPolicyResource;
import dev.fleetwarden.api.project.ProjectResource;
import dev.fleetwarden.api.project.ProjectTemplateResource;
import dev.fleetwarden.application.project.AllocateProjects;
import dev.fleetwarden.application.project.GenerateValues;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.hub.delivery.PolicyController;
import dev.fleetwarden.hub.fleet.FleetContext;
import dev.fleetwarden.hub.project.ConfigMapIdLedgerStore;
import dev.fleetwarden.hub.project.ProjectPolicyController;
import dev.fleetwarden.hub.project.ProjectSource;
import dev.fleetwarden.hub.project.ProjectTemplateController;
import dev.fleetwarden.hub.project.RequestedProjectController;
import dev.fleetwarden.hub.project.SecretValueStore;
import dev.fleetwarden.web.metrics.Gauges;
import dev.fleetwarden.web.metrics.Metrics;

/** The controller {@code projects}. */
final class ProjectsModule extends AbstractModule {
  @ProvidesIntoSet
  RequiredKind kind() {
    return new RequiredKind(ProjectPolicyResource.class);
  }

  @ProvidesIntoSet
  RequiredKind projects() {
    return new RequiredKind(ProjectResource.class);
  }

  @ProvidesIntoSet
  @LeaderOnly
  Service projectController(FleetContext fleet) {
    var values = new GenerateValues(new SecretValueStore(fleet.caches().connection()));
    return new PolicyController<>(fleet, new ProjectSource(fleet.caches(), values));
  }

  @ProvidesIntoSet
  @LeaderOnly
  Service requestedProjectController(FleetContext fleet) {
    return new RequestedProjectController(fleet.caches());
  }

  @ProvidesIntoSet
  RequiredKind templates() {
    return new RequiredKind(ProjectTemplateResource.class);
  }

  @ProvidesIntoSet
  @LeaderOnly
  Service templateController(FleetContext fleet) {
    return new ProjectTemplateController(fleet);
  }

  @ProvidesIntoSet
  @LeaderOnly
  Service controller(FleetContext fleet, Metrics metrics, Closer closer) {
    var store = new ConfigMapIdLedgerStore(fleet.caches().connection());
    var allocator =
        closer.add(new AllocateProjects(fleet.registry(), fleet.engine(), store, fleet.clock()));
    metrics.add(Gauges.ofProjects(allocator));
    return new ProjectPolicyController(fleet, allocator);
  }
}
