package dev.fleetwarden.web.site;

import dev.fleetwarden.application.access.CodeStore;
import dev.fleetwarden.application.access.SessionStore;
import dev.fleetwarden.domain.access.CodeGrant;
import dev.fleetwarden.domain.access.Session;
import dev.fleetwarden.domain.access.TokenName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Sign-ins and codes with no hub behind them. */
final class MemoryStores {
  private MemoryStores() {}

  static final class Sessions implements SessionStore {
    private final Map<TokenName, Session> sessions = new ConcurrentHashMap<>();

    @Override
    public Optional<Session> find(TokenName name) {
      return Optional.ofNullable(sessions.get(name));
    }

    @Override
    public List<Session> all() {
      return List.copyOf(sessions.values());
    }

    @Override
    public void add(Session session) {
      sessions.put(session.name(), session);
    }

    @Override
    public boolean replace(Session basis, Session next) {
      return sessions.replace(basis.name(), basis, next);
    }

    @Override
    public void remove(TokenName name) {
      sessions.remove(name);
    }
  }

  static final class Codes implements CodeStore {
    private final Map<TokenName, CodeGrant> codes = new ConcurrentHashMap<>();

    @Override
    public void add(CodeGrant grant) {
      codes.put(grant.name(), grant);
    }

    @Override
    public Optional<CodeGrant> take(TokenName name) {
      return Optional.ofNullable(codes.remove(name));
    }

    @Override
    public List<CodeGrant> all() {
      return List.copyOf(codes.values());
    }
  }
}
