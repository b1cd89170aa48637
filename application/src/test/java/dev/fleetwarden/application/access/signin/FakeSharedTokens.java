package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.signin.AccountId;
import dev.fleetwarden.domain.access.signin.SharedRefreshToken;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

public final class FakeSharedTokens extends FakeRemote implements SharedTokenStore {
  private final Map<AccountId, SharedRefreshToken> tokens = new ConcurrentHashMap<>();

  @Override
  public Optional<SharedRefreshToken> find(AccountId account) {
    return call("find", () -> Optional.ofNullable(tokens.get(account)));
  }

  @Override
  public List<SharedRefreshToken> all() {
    return call("all", () -> List.copyOf(tokens.values()));
  }

  @Override
  public boolean save(Optional<SharedRefreshToken> basis, SharedRefreshToken next) {
    return call(
        "save",
        () ->
            basis.isPresent()
                ? tokens.replace(next.account(), basis.get(), next)
                : tokens.putIfAbsent(next.account(), next) == null);
  }

  @Override
  public void remove(AccountId account) {
    call("remove", () -> tokens.remove(account));
  }
}
