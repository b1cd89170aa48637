package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.application.runtime.BoundedWait;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.AccountId;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Asks the external provider about a sign-in again, and sees that the answer is not lost. */
final class Rechecks {
  private static final System.Logger LOG = System.getLogger(Rechecks.class.getName());
  private static final BoundedWait OUTAGE =
      new BoundedWait(Duration.ofMillis(500), Duration.ofHours(1));

  private final SessionStore sessions;
  private final SharedTokens sharedTokens;

  /** The sign-ins and accounts whose evidence this replica is spending. */
  private final Set<String> underWay = ConcurrentHashMap.newKeySet();

  Rechecks(SessionStore sessions, SharedTokens sharedTokens) {
    this.sessions = sessions;
    this.sharedTokens = sharedTokens;
  }

  /** Leaves the outcome in the store. Does nothing if another request is at it. */
  void run(ExternalProvider provider, Session session, BearerToken token, Instant now) {
    var account = session.sealedAssertion().sharedBy();
    var key = account.map(AccountId::hex).orElse(session.name().value());
    if (!underWay.add(key)) {
      return;
    }
    boolean settled = true;
    try {
      var recheck =
          account.isPresent()
              ? sharedTokens.claim(account.get(), session, token, now)
              : OwnRecheck.claim(sessions, session, token, now);
      if (recheck.isEmpty()) {
        return;
      }
      var answer = provider.confirm(recheck.get().earlier());
      if (answer instanceof Confirmation.Ended(var reason)) {
        LOG.log(
            System.Logger.Level.INFO, "{0} is signed out: {1}", session.person().name(), reason);
      }
      try {
        recheck.get().record(answer);
      } catch (Unavailable e) {
        settled = false;
        Thread.ofVirtual().name("recheck").start(() -> recordLater(key, recheck.get(), answer));
        throw e;
      }
      if (answer instanceof Confirmation.Unfinished(_, var reason)) {
        throw new Unavailable(reason);
      }
    } finally {
      if (settled) {
        underWay.remove(key);
      }
    }
  }

  /** The provider has spent the stored refresh token, and its successor is nowhere but here. */
  private void recordLater(String key, Recheck recheck, Confirmation answer) {
    try {
      OUTAGE.until(() -> recorded(recheck, answer));
    } finally {
      underWay.remove(key);
    }
  }

  private static boolean recorded(Recheck recheck, Confirmation answer) {
    try {
      recheck.record(answer);
      return true;
    } catch (Unavailable _) {
      return false;
    }
  }
}
