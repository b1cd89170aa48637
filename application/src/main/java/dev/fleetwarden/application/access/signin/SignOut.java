package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.CodeGrant;
import dev.fleetwarden.domain.access.signin.Session;
import java.time.Instant;
import java.util.function.Predicate;

/** Ends sign-ins. */
public final class SignOut {
  private final SessionStore sessions;
  private final CodeStore codes;

  public SignOut(SessionStore sessions, CodeStore codes) {
    this.sessions = sessions;
    this.codes = codes;
  }

  /** Holding a token is right enough to end it. */
  public void end(BearerToken token) {
    sessions.find(token.name()).ifPresent(session -> sessions.remove(session.name()));
  }

  /** Ends all of a user's sign-ins, those under way too, and returns how many there were. */
  public int everywhere(String user) {
    return end(
        grant -> grant.sealedAssertion().person().name().equals(user),
        session -> session.person().name().equals(user));
  }

  void expired(Instant now) {
    end(grant -> grant.hasExpired(now), session -> session.hasExpired(now));
  }

  /** Codes go first, or one could become a token behind our back. */
  private int end(Predicate<CodeGrant> whichCodes, Predicate<Session> whichSessions) {
    codes.all().stream().filter(whichCodes).forEach(grant -> codes.take(grant.name()));
    var ended = sessions.all().stream().filter(whichSessions).toList();
    ended.forEach(session -> sessions.remove(session.name()));
    return ended.size();
  }
}
