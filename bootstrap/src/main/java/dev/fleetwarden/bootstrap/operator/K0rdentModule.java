package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.application.k0rdent.SyncDeployment;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.k0rdent.ClusterDeploymentController;
import dev.fleetwarden.k0rdent.RbacPolicyController;
import dev.fleetwarden.kubeclient.control.Events;
import dev.fleetwarden.kubeclient.watch.MemberConnections;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.member.delivery.AuditTrail;
import dev.fleetwarden.member.delivery.KubeMemberConnector;
import dev.fleetwarden.web.metrics.Metrics;
import dev.fleetwarden.web.metrics.WriteCounters;
import java.time.InstantSource;

/** The controller {@code k0rdent}. */
final class K0rdentModule extends AbstractModule {
  @Provides
  @Singleton
  RbacPolicyController policies(WatchCaches caches) {
    return new RbacPolicyController(caches);
  }

  @ProvidesIntoSet
  @LeaderOnly
  Service policyController(RbacPolicyController policies) {
    return policies;
  }

  @ProvidesIntoSet
  @LeaderOnly
  Service controller(
      WatchCaches caches,
      RbacPolicyController policies,
      Leadership leadership,
      Events events,
      InstantSource clock,
      Metrics metrics) {
    var sync =
        new SyncDeployment(
            new KubeMemberConnector(new MemberConnections(), leadership::mayWrite), clock);
    sync.subscribe(new AuditTrail());
    sync.subscribe(new WriteCounters(metrics));
    return new ClusterDeploymentController(caches, policies, sync, events, clock);
  }
}
