package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.AccountId;
import dev.fleetwarden.domain.access.signin.SharedRefreshToken;
import java.util.List;
import java.util.Optional;

/**
 * Where shared refresh tokens are kept, for every replica. Each method may throw {@link
 * Unavailable}.
 */
public interface SharedTokenStore {
  Optional<SharedRefreshToken> find(AccountId account);

  List<SharedRefreshToken> all();

  /**
   * Does nothing, and says so, unless the store still holds {@code basis}, or none if that is
   * empty.
   */
  boolean save(Optional<SharedRefreshToken> basis, SharedRefreshToken next);

  void remove(AccountId account);
}
