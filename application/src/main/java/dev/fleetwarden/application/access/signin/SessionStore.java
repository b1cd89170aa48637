package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.domain.access.signin.TokenName;
import java.util.List;
import java.util.Optional;

/** Where sign-ins are kept, for every replica. Each method may throw {@link Unavailable}. */
public interface SessionStore {
  Optional<Session> find(TokenName name);

  List<Session> all();

  void add(Session session);

  /** Does nothing, and says so, if {@code basis} has since changed or ended. */
  boolean replace(Session basis, Session next);

  void remove(TokenName name);
}
