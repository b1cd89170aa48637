package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.api.admission.AdmissionPolicySetResource;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.hub.admission.PolicySetSource;
import dev.fleetwarden.hub.delivery.PolicyController;
import dev.fleetwarden.hub.fleet.FleetContext;

/** The controller {@code admission}. */
final class AdmissionModule extends AbstractModule {
  @ProvidesIntoSet
  RequiredKind kind() {
    return new RequiredKind(AdmissionPolicySetResource.class);
  }

  @ProvidesIntoSet
  @LeaderOnly
  Service controller(FleetContext fleet) {
    return new PolicyController<>(fleet, new PolicySetSource(fleet.caches().connection()));
  }
}
