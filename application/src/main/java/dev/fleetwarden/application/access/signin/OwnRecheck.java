package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.Provider;
import dev.fleetwarden.domain.access.signin.SealedAssertion;
import dev.fleetwarden.domain.access.signin.Session;
import java.time.Instant;
import java.util.Optional;

/** The recheck of a sign-in that has a refresh token to itself. */
record OwnRecheck(
    SessionStore sessions, Session basis, BearerToken token, Assertion earlier, Instant asked)
    implements Recheck {
  /** Nothing if another has the turn. */
  static Optional<Recheck> claim(
      SessionStore sessions, Session session, BearerToken token, Instant now) {
    var earlier = TokenCipher.open(session.sealedAssertion(), token);
    if (earlier.isEmpty()) {
      sessions.remove(session.name());
    }
    return earlier
        .filter(_ -> sessions.replace(session, session.claimedForRecheck(now)))
        .map(word -> new OwnRecheck(sessions, session, token, word, now));
  }

  @Override
  public void record(Confirmation answer) {
    // A claim that lapsed may have been taken over, but the new evidence is still only here.
    RetryOnConflict.retry(
        () ->
            sessions
                .find(basis.name())
                .filter(current -> current.sealedAssertion().equals(basis.sealedAssertion()))
                .map(current -> write(current, answer))
                .orElse(true));
  }

  private boolean write(Session current, Confirmation answer) {
    return switch (answer) {
      case Confirmation.Confirmed(var word) ->
          sessions.replace(current, current.confirmedBy(seal(word)));
      case Confirmation.Unfinished(var word, _) ->
          sessions.replace(current, current.withEvidence(seal(word).sealedEvidence()));
      case Confirmation.Ended _ -> {
        sessions.remove(current.name());
        yield true;
      }
    };
  }

  private SealedAssertion seal(Assertion word) {
    return TokenCipher.seal(word, Provider.OIDC, token, asked);
  }
}
