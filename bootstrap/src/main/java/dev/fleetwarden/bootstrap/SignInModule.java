package dev.fleetwarden.bootstrap;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.api.access.UserGroupResource;
import dev.fleetwarden.application.access.Authenticator;
import dev.fleetwarden.application.access.CodeStore;
import dev.fleetwarden.application.access.ExternalProvider;
import dev.fleetwarden.application.access.PasswordProvider;
import dev.fleetwarden.application.access.Providers;
import dev.fleetwarden.application.access.SignIn;
import dev.fleetwarden.application.access.SignOut;
import dev.fleetwarden.application.access.Sweeper;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.cli.access.SignInOptions;
import dev.fleetwarden.domain.access.PublicUrl;
import dev.fleetwarden.hub.access.HubCodes;
import dev.fleetwarden.hub.access.MirroredGroups;
import dev.fleetwarden.hub.access.MirroredSessions;
import dev.fleetwarden.hub.access.UserGroupReporter;
import dev.fleetwarden.hub.runtime.SystemNamespace;
import dev.fleetwarden.kubeclient.Events;
import dev.fleetwarden.kubeclient.KubeConnection;
import dev.fleetwarden.kubeclient.Mirrors;
import dev.fleetwarden.web.http.Authorities;
import dev.fleetwarden.web.oauth.SignInPages;
import dev.fleetwarden.web.provider.ClaimMapping;
import dev.fleetwarden.web.provider.HtpasswdFile;
import dev.fleetwarden.web.provider.OidcProvider;
import dev.fleetwarden.web.provider.OidcSettings;
import java.net.URI;
import java.time.InstantSource;

/** Who people are: providers, sign-ins and groups. Every replica serves them. */
final class SignInModule extends AbstractModule {
  private final PublicUrl hub;
  private final SignInOptions options;

  SignInModule(PublicUrl hub, SignInOptions options) {
    this.hub = hub;
    this.options = options;
  }

  @Override
  protected void configure() {
    bind(PublicUrl.class).toInstance(hub);
    bind(SignInOptions.class).toInstance(options);
    install(new SiteModule());
  }

  @ProvidesIntoSet
  RequiredKind kind() {
    return new RequiredKind(UserGroupResource.class);
  }

  @Provides
  @Singleton
  Providers providers(Closer closer) {
    var passwords = options.htpasswd().map(HtpasswdFile::new).map(closer::add);
    passwords.ifPresent(Service::start);
    return new Providers(
        passwords.map(PasswordProvider.class::cast), options.oidc.issuer().map(this::oidc));
  }

  private ExternalProvider oidc(URI issuer) {
    var oidc = options.oidc;
    return new OidcProvider(
        new OidcSettings(
            issuer,
            oidc.clientId(),
            oidc.secret(),
            URI.create(hub.at(SignInPages.EXTERNAL_CALLBACK)),
            oidc.scopes(),
            new ClaimMapping(oidc.userClaim(), oidc.groupsClaim(), oidc.prefix()),
            oidc.authority().map(file -> Authorities.sockets(file, "--oidc-ca-file"))));
  }

  @Provides
  @Singleton
  MirroredSessions sessions(Mirrors mirrors, SystemNamespace system, InstantSource clock) {
    system.ensure(mirrors.connection().unfenced());
    return new MirroredSessions(mirrors, system.name(), clock);
  }

  @ProvidesIntoSet
  Service watchingSessions(MirroredSessions sessions) {
    return sessions;
  }

  @Provides
  CodeStore codes(KubeConnection connection, SystemNamespace system) {
    return new HubCodes(connection.unfenced(), system.name());
  }

  @Provides
  @Singleton
  SignIn signIn(
      Providers providers, CodeStore codes, MirroredSessions sessions, InstantSource clock) {
    return new SignIn(providers, codes, sessions, options.lifetime(), clock);
  }

  @Provides
  SignOut signOut(MirroredSessions sessions, CodeStore codes) {
    return new SignOut(sessions, codes);
  }

  @Provides
  @Singleton
  Authenticator authenticator(MirroredSessions sessions, Providers providers, InstantSource clock) {
    return new Authenticator(sessions, providers, clock);
  }

  @ProvidesIntoSet
  @Leading
  Service sweeper(SignOut signOut, InstantSource clock) {
    return new Sweeper(signOut, clock);
  }

  @Provides
  @Singleton
  MirroredGroups groups(Mirrors mirrors) {
    return new MirroredGroups(mirrors);
  }

  @ProvidesIntoSet
  Service watchingGroups(MirroredGroups groups) {
    return groups;
  }

  @ProvidesIntoSet
  @Leading
  Service reportingGroups(Mirrors mirrors, Events events, InstantSource clock) {
    return new UserGroupReporter(mirrors, events, clock);
  }
}
