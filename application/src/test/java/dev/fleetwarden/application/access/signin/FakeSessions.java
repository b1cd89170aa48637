package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.domain.access.signin.TokenName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

public final class FakeSessions extends FakeRemote implements SessionStore {
  private final Map<TokenName, Session> sessions = new ConcurrentHashMap<>();

  @Override
  public Optional<Session> find(TokenName name) {
    return call("find", () -> Optional.ofNullable(sessions.get(name)));
  }

  @Override
  public List<Session> all() {
    return call("all", () -> List.copyOf(sessions.values()));
  }

  @Override
  public void add(Session session) {
    if (call("add", () -> sessions.putIfAbsent(session.name(), session)) != null) {
      throw new Unavailable("it exists already");
    }
  }

  @Override
  public boolean replace(Session basis, Session next) {
    return call("replace", () -> sessions.replace(basis.name(), basis, next));
  }

  @Override
  public void remove(TokenName name) {
    call("remove", () -> sessions.remove(name));
  }
}
