package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.api.access.UserGroupResource;
import dev.fleetwarden.application.access.GatewayAudit;
import dev.fleetwarden.application.access.GatewayAuthorizer;
import dev.fleetwarden.application.access.GroupDirectory;
import dev.fleetwarden.application.access.MemberResources;
import dev.fleetwarden.application.access.MyAccess;
import dev.fleetwarden.application.access.OcClusterNames;
import dev.fleetwarden.application.access.OpenStreams;
import dev.fleetwarden.application.access.RightsCache;
import dev.fleetwarden.application.access.VisibleFleets;
import dev.fleetwarden.application.access.WhoCan;
import dev.fleetwarden.application.access.signin.Authenticator;
import dev.fleetwarden.application.access.signin.CodeStore;
import dev.fleetwarden.application.access.signin.Providers;
import dev.fleetwarden.application.access.signin.SessionStore;
import dev.fleetwarden.application.access.signin.SharedTokens;
import dev.fleetwarden.application.access.signin.SignIn;
import dev.fleetwarden.application.access.signin.SignOut;
import dev.fleetwarden.application.access.signin.TokenCleaner;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.fleet.FleetView;
import dev.fleetwarden.application.lock.LockDirectory;
import dev.fleetwarden.application.quota.AppliedQuotas;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.access.SignInOptions;
import dev.fleetwarden.domain.access.gateway.MemberAddresses;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.hub.access.CachedGroups;
import dev.fleetwarden.hub.access.CachedSessions;
import dev.fleetwarden.hub.access.HubCodes;
import dev.fleetwarden.hub.access.HubReviews;
import dev.fleetwarden.hub.access.HubSharedTokens;
import dev.fleetwarden.hub.access.UserGroupController;
import dev.fleetwarden.hub.fleet.MemberClusterController;
import dev.fleetwarden.hub.lock.CachedLocks;
import dev.fleetwarden.hub.runtime.SystemNamespace;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.MemberConnections;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.member.access.DiscoveredResources;
import dev.fleetwarden.web.gateway.GatewayAuditLog;
import dev.fleetwarden.web.gateway.GatewayReadiness;
import dev.fleetwarden.web.gateway.MemberRelay;
import dev.fleetwarden.web.http.CaBundles;
import dev.fleetwarden.web.provider.HtpasswdFile;
import dev.fleetwarden.web.provider.OidcProvider;
import dev.fleetwarden.web.request.RequestApi;
import dev.fleetwarden.web.site.PublicServer;
import dev.fleetwarden.web.site.ServingCertificate;
import dev.fleetwarden.web.site.Site;
import java.time.InstantSource;
import java.util.stream.Stream;

/** What every replica serves at the public address: sign-in, the gateway and the console. */
final class SignInModule extends AbstractModule {
  private final PublicUrl hub;
  private final SignInOptions options;

  SignInModule(PublicUrl hub, SignInOptions options) {
    this.hub = hub;
    this.options = options;
  }

  @Override
  protected void configure() {
    install(new SelfServiceModule());
    bind(PublicUrl.class).toInstance(hub);
    Constructors.bind(binder(), CachedGroups.class, DiscoveredResources.class);
    bind(GroupDirectory.class).to(CachedGroups.class);
    bind(MemberResources.class).to(DiscoveredResources.class);
    bind(SessionStore.class).to(CachedSessions.class);
    Constructors.bind(binder(), GatewayAuditLog.class, OcClusterNames.class);
    bind(GatewayAudit.class).to(GatewayAuditLog.class);
    Constructors.bind(binder(), Authenticator.class, SignOut.class, GatewayAuthorizer.class);
    Constructors.bind(binder(), RightsCache.class, MyAccess.class, WhoCan.class);
    Constructors.bind(binder(), MemberRelay.class, AppliedQuotas.class);
    Constructors.bind(binder(), Site.class, TokenCleaner.class, UserGroupController.class);

    var services = Multibinder.newSetBinder(binder(), Service.class);
    Stream.of(
            CachedSessions.class,
            CachedGroups.class,
            RightsCache.class,
            OpenStreams.class,
            ServingCertificate.class)
        .forEach(type -> services.addBinding().to(type));
    var leaderOnly = Multibinder.newSetBinder(binder(), Service.class, LeaderOnly.class);
    leaderOnly.addBinding().to(TokenCleaner.class);
    leaderOnly.addBinding().to(UserGroupController.class);
  }

  @ProvidesIntoSet
  RequiredKind kind() {
    return new RequiredKind(UserGroupResource.class);
  }

  @Provides
  @Singleton
  OpenStreams streams(LockDirectory locks) {
    var streams = new OpenStreams();
    locks.onChange(_ -> streams.checkNow());
    return streams;
  }

  @Provides
  @Singleton
  Providers providers(Terminal terminal, Closer closer) {
    var passwords = options.htpasswd().map(HtpasswdFile::new).map(closer::add);
    passwords.ifPresent(Service::start);
    return new Providers(
        passwords.map(file -> file),
        options.oidc.settings().map(oidc -> new OidcProvider(oidc, hub, terminal.environment())));
  }

  @Provides
  @Singleton
  CachedSessions sessions(WatchCaches caches, SystemNamespace system, InstantSource clock) {
    system.ensure(caches.connection().unfenced());
    return new CachedSessions(caches, system.name(), clock);
  }

  @Provides
  CodeStore codes(KubeConnection connection, SystemNamespace system) {
    return new HubCodes(connection.unfenced(), system.name());
  }

  @Provides
  SharedTokens sharedTokens(
      KubeConnection connection, SystemNamespace system, SessionStore sessions) {
    return new SharedTokens(new HubSharedTokens(connection.unfenced(), system.name()), sessions);
  }

  @Provides
  @Singleton
  SignIn signIn(
      Providers providers,
      CodeStore codes,
      SessionStore sessions,
      SharedTokens shared,
      InstantSource clock) {
    return new SignIn(providers, codes, sessions, shared, options.lifetime(), clock);
  }

  @Provides
  VisibleFleets fleets(FleetView view, KubeConnection connection, LockDirectory locks) {
    return new VisibleFleets(view, new HubReviews(connection.unfenced()), locks);
  }

  @Provides
  @Singleton
  ServingCertificate certificate() {
    return new ServingCertificate(options.certificate(), options.key());
  }

  @Provides
  MemberAddresses addresses(ServingCertificate certificate) {
    return new MemberAddresses(hub, options.memberDomain(), certificate::covers);
  }

  @ProvidesIntoSet
  Service gatewayReadiness(
      MemberClusterController members, FleetRegistry registry, MemberConnections connections) {
    return new GatewayReadiness(members::isReady, registry, connections);
  }

  @ProvidesIntoSet
  Service server(
      ServingCertificate certificate,
      Site site,
      RequestApi requests,
      CachedSessions sessions,
      CachedGroups groups,
      CachedLocks locks,
      MemberClusterController memberController) {
    var authority = options.authority().map(file -> CaBundles.pem(file, "--public-ca-file"));
    // Any earlier, and a member would seem not to exist, or a user to be in no group.
    return new PublicServer(
        options.address(),
        certificate,
        Stream.concat(site.sections(authority).stream(), Stream.of(requests)).toList(),
        () ->
            sessions.isReady()
                && groups.isReady()
                && locks.isReady()
                && memberController.isReady());
  }
}
