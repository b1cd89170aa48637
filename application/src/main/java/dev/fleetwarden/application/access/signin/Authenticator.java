package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.application.runtime.BoundedWait;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.Session;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;

/** Says whose token this is, asking their provider again when that is due. */
public final class Authenticator {
  private static final System.Logger LOG = System.getLogger(Authenticator.class.getName());
  private static final BoundedWait CONFIRMATION =
      new BoundedWait(Duration.ofMillis(100), Duration.ofSeconds(5));

  private final SessionStore sessions;
  private final Providers providers;
  private final InstantSource clock;
  private final Rechecks rechecks;

  public Authenticator(
      SessionStore sessions, SharedTokens sharedTokens, Providers providers, InstantSource clock) {
    rechecks = new Rechecks(sessions, sharedTokens);
    this.sessions = sessions;
    this.providers = providers;
    this.clock = clock;
  }

  /**
   * The sign-in that the token stands for, if it still stands.
   *
   * @throws Unavailable when that cannot be known
   */
  public Optional<Session> authenticate(BearerToken token) {
    var lookup = CONFIRMATION.until(() -> lookUp(token), Lookup::settled);
    if (!lookup.settled()) {
      throw new Unavailable(
          "The identity provider has not confirmed this sign-in. Try again soon, or sign out and in again");
    }
    return lookup.session();
  }

  /** Not settled while another request, here or on another replica, is asking the provider. */
  private record Lookup(Optional<Session> session, boolean settled) {}

  private Lookup lookUp(BearerToken token) {
    var found = sessions.find(token.name()).filter(session -> stands(session, token));
    if (found.isPresent() && found.get().awaitsRecheck(clock.instant())) {
      found = recheck(found.get(), token);
    }
    return new Lookup(found, found.isEmpty() || found.get().isTrusted(clock.instant()));
  }

  private boolean stands(Session session, BearerToken token) {
    var sealed = session.sealedAssertion();
    return !session.hasExpired(clock.instant())
        && switch (sealed.provider()) {
          case OIDC -> providers.external().isPresent();
          case HTPASSWD ->
              providers
                  .passwords()
                  .flatMap(file -> TokenCipher.open(sealed, token).filter(file::stands))
                  .isPresent();
        };
  }

  private Optional<Session> recheck(Session session, BearerToken token) {
    try {
      rechecks.run(providers.external().orElseThrow(), session, token, clock.instant());
      return sessions.find(session.name());
    } catch (Unavailable e) {
      LOG.log(
          System.Logger.Level.WARNING,
          "Could not check {0} again: {1}",
          session.person().name(),
          e.getMessage());
      if (session.isTrusted(clock.instant())) {
        return Optional.of(session);
      }
      throw e;
    }
  }
}
