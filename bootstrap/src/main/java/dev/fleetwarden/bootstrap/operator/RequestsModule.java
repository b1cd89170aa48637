package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.api.request.AccessPolicyResource;
import dev.fleetwarden.api.request.AccessRequestResource;
import dev.fleetwarden.application.access.GroupDirectory;
import dev.fleetwarden.application.access.signin.Authenticator;
import dev.fleetwarden.application.access.signin.SessionStore;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.lock.LockDirectory;
import dev.fleetwarden.application.request.AccessPolicyDirectory;
import dev.fleetwarden.application.request.ActiveRequests;
import dev.fleetwarden.application.request.AnswerRequest;
import dev.fleetwarden.application.request.AskForAccess;
import dev.fleetwarden.application.request.NotifyOfRequest;
import dev.fleetwarden.application.request.RequestContexts;
import dev.fleetwarden.application.request.RequestDirectory;
import dev.fleetwarden.application.request.RequestStore;
import dev.fleetwarden.application.request.RequestTargets;
import dev.fleetwarden.application.request.ViewRequests;
import dev.fleetwarden.application.request.Webhook;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.hub.fleet.FleetContext;
import dev.fleetwarden.hub.request.AccessPolicyController;
import dev.fleetwarden.hub.request.AccessRequestController;
import dev.fleetwarden.hub.request.CachedAccessPolicies;
import dev.fleetwarden.hub.request.HubCluster;
import dev.fleetwarden.hub.request.HubRequests;
import dev.fleetwarden.hub.request.RequestNotificationController;
import dev.fleetwarden.hub.runtime.SystemNamespace;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.web.metrics.Metrics;
import dev.fleetwarden.web.request.HttpWebhook;
import dev.fleetwarden.web.request.RequestApi;
import dev.fleetwarden.web.request.RequestGauges;
import java.time.InstantSource;
import java.util.List;

/** Access requests, which need sign-in. Every replica answers people, and the leader delivers. */
final class RequestsModule extends AbstractModule {
  @Override
  protected void configure() {
    Constructors.bind(binder(), HubRequests.class, CachedAccessPolicies.class);
    bind(RequestStore.class).to(HubRequests.class);
    bind(RequestDirectory.class).to(HubRequests.class);
    bind(AccessPolicyDirectory.class).to(CachedAccessPolicies.class);
    Constructors.bind(binder(), AskForAccess.class, AnswerRequest.class, ViewRequests.class);
    Constructors.bind(binder(), ActiveRequests.class, NotifyOfRequest.class);

    var services = Multibinder.newSetBinder(binder(), Service.class);
    services.addBinding().to(HubRequests.class);
    services.addBinding().to(CachedAccessPolicies.class);
    var leaderOnly = Multibinder.newSetBinder(binder(), Service.class, LeaderOnly.class);
    for (var controller :
        List.of(AccessRequestController.class, RequestNotificationController.class)) {
      Constructors.bind(binder(), controller);
      leaderOnly.addBinding().to(controller);
    }
  }

  @ProvidesIntoSet
  RequiredKind policies() {
    return new RequiredKind(AccessPolicyResource.class);
  }

  @ProvidesIntoSet
  RequiredKind requests() {
    return new RequiredKind(AccessRequestResource.class);
  }

  @Provides
  @Singleton
  RequestContexts contexts(
      AccessPolicyDirectory policies,
      FleetRegistry registry,
      KubeConnection hub,
      SystemNamespace system,
      GroupDirectory groups,
      LockDirectory locks,
      SessionStore sessions,
      InstantSource clock) {
    var targets = new RequestTargets(registry, system.name(), new HubCluster(hub));
    return new RequestContexts(policies, targets, groups, locks, sessions, clock);
  }

  @Provides
  RequestApi api(
      PublicUrl hub,
      Authenticator authenticator,
      AskForAccess asking,
      AnswerRequest answering,
      ViewRequests viewing,
      HubRequests requests,
      CachedAccessPolicies policies) {
    return new RequestApi(
        hub,
        authenticator,
        asking,
        answering,
        viewing,
        () -> requests.isReady() && policies.isReady());
  }

  @Provides
  Webhook webhook(Terminal terminal) {
    return new HttpWebhook(terminal.environment());
  }

  @ProvidesIntoSet
  @LeaderOnly
  Service policyController(
      FleetContext fleet, RequestContexts contexts, RequestDirectory requests, Metrics metrics) {
    metrics.add(new RequestGauges(requests, contexts.policies(), fleet.clock()));
    return new AccessPolicyController(fleet, contexts.targets());
  }
}
