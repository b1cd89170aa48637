package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.hub.fleet.FleetContext;
import dev.fleetwarden.hub.fleet.MemberDeletionController;
import dev.fleetwarden.hub.fleet.MemberStatusController;
import dev.fleetwarden.hub.fleet.SelfReviews;
import dev.fleetwarden.kubeclient.watch.MemberConnections;

/** The controller {@code members}. */
final class MembersModule extends AbstractModule {
  @ProvidesIntoSet
  @LeaderOnly
  Service statusController(FleetContext fleet, MemberConnections connections) {
    return new MemberStatusController(fleet, new SelfReviews(connections));
  }

  @ProvidesIntoSet
  @LeaderOnly
  Service deletionController(FleetContext fleet) {
    return new MemberDeletionController(fleet);
  }
}
