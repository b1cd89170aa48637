package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.signin.AccountId;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.domain.access.signin.SharedRefreshToken;
import dev.fleetwarden.domain.access.signin.SharedRefreshToken.Copy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps each {@link SharedRefreshToken} in the hands of all of its account's sign-ins. */
public final class SharedTokens {
  private final SharedTokenStore store;
  private final SessionStore sessions;

  public SharedTokens(SharedTokenStore store, SessionStore sessions) {
    this.store = store;
    this.sessions = sessions;
  }

  /** Cannot wait for the code to be redeemed: the provider has revoked the older token already. */
  void replace(AccountId account, Assertion word, BearerToken code, Instant now) {
    RetryOnConflict.retry(
        () -> {
          var basis = store.find(account);
          // A sign-in does not go on under another name.
          var others =
              basis
                  .filter(old -> old.person().name().equals(word.person().name()))
                  .map(old -> copies(old, word, now));
          var copies = new ArrayList<>(others.orElse(List.of()));
          copies.add(CopyCipher.first(word.evidence(), code, now));
          return store.save(basis, SharedRefreshToken.of(account, word.person(), now, copies));
        });
  }

  /** Passes a code's copy on to the token that it buys. */
  void handOver(AccountId account, BearerToken code, BearerToken token, Instant now) {
    RetryOnConflict.retry(
        () -> {
          var basis = store.find(account);
          var evidence =
              basis
                  .flatMap(shared -> shared.copyFor(code.name()))
                  .flatMap(copy -> CopyCipher.open(copy, code));
          if (evidence.isEmpty()) {
            return true;
          }
          var copies = new ArrayList<>(basis.orElseThrow().copies());
          copies.removeIf(copy -> copy.holder().equals(code.name()));
          copies.add(CopyCipher.first(evidence.get(), token, now));
          return store.save(basis, basis.get().with(copies));
        });
  }

  /** Nothing if another sign-in has the turn, or has just had it. One with no copy is ended. */
  Optional<Recheck> claim(AccountId account, Session session, BearerToken token, Instant now) {
    var found = store.find(account);
    var copy = found.flatMap(shared -> shared.copyFor(session.name()));
    var evidence = copy.flatMap(own -> CopyCipher.open(own, token));
    if (evidence.isEmpty()) {
      sessions.remove(session.name());
      return Optional.empty();
    }
    var shared = found.orElseThrow();
    if (shared.awaitsRecheck(now) && store.save(found, shared.claimedForRecheck(now))) {
      var earlier = new Assertion(shared.person(), evidence.get(), Optional.of(account));
      return Optional.of(new SharedRecheck(account, copy.orElseThrow(), earlier, now));
    }
    catchUp(session, shared);
    return Optional.empty();
  }

  void removeUnused(Instant now) {
    store.all().stream()
        .filter(shared -> shared.copies().stream().noneMatch(copy -> isUsed(copy, now)))
        .filter(shared -> store.find(shared.account()).equals(Optional.of(shared)))
        .forEach(shared -> store.remove(shared.account()));
  }

  private void catchUp(Session session, SharedRefreshToken shared) {
    if (shared.given().isAfter(session.sealedAssertion().given())) {
      var _ = sessions.replace(session, session.confirmedBy(shared));
    }
  }

  private List<Copy> copies(SharedRefreshToken shared, Assertion word, Instant now) {
    return shared.copies().stream()
        .filter(copy -> isUsed(copy, now))
        .flatMap(copy -> CopyCipher.replace(copy, word.evidence()).stream())
        .toList();
  }

  private boolean isUsed(Copy copy, Instant now) {
    return copy.isRecent(now) || sessions.find(copy.holder()).isPresent();
  }

  private final class SharedRecheck implements Recheck {
    private final AccountId account;
    private final Copy spent;
    private final Assertion earlier;
    private final Instant asked;

    SharedRecheck(AccountId account, Copy spent, Assertion earlier, Instant asked) {
      this.account = account;
      this.spent = spent;
      this.earlier = earlier;
      this.asked = asked;
    }

    @Override
    public Assertion earlier() {
      return earlier;
    }

    @Override
    public void record(Confirmation answer) {
      RetryOnConflict.retry(
          () ->
              store
                  .find(account)
                  .filter(current -> current.copies().contains(spent))
                  .map(current -> write(current, answer))
                  .orElse(true));
      var shared =
          store.find(account).filter(current -> current.copyFor(spent.holder()).isPresent());
      if (shared.isEmpty()) {
        sessions.remove(spent.holder());
      } else {
        sessions.find(spent.holder()).ifPresent(session -> catchUp(session, shared.get()));
      }
    }

    private boolean write(SharedRefreshToken current, Confirmation answer) {
      var next =
          switch (answer) {
            case Confirmation.Confirmed(var word) ->
                SharedRefreshToken.of(account, word.person(), asked, copies(current, word, asked));
            case Confirmation.Unfinished(var word, _) -> current.with(copies(current, word, asked));
            // For all who share it, or the user's next sign-in would revive those that were idle.
            case Confirmation.Ended _ -> current.with(List.of());
          };
      return store.save(Optional.of(current), next);
    }
  }
}
