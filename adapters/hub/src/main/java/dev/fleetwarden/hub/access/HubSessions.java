package dev.fleetwarden.hub.access;

import dev.fleetwarden.application.access.SessionStore;
import dev.fleetwarden.domain.access.Session;
import dev.fleetwarden.domain.access.TokenName;
import dev.fleetwarden.kubeclient.KubeConnection;
import dev.fleetwarden.kubeclient.ListQuery;
import java.util.List;
import java.util.Optional;

/** Sign-ins as Secrets, with a call to the hub for each question. */
public final class HubSessions implements SessionStore {
  private final SecretShelf shelf;

  public HubSessions(KubeConnection hub, String namespace) {
    shelf = new SecretShelf(hub, namespace, SignInSecrets.SESSION);
  }

  ListQuery query() {
    return shelf.query();
  }

  @Override
  public Optional<Session> find(TokenName name) {
    return shelf.get(SignInSecrets.sessionName(name)).flatMap(SignInSecrets::session);
  }

  @Override
  public List<Session> all() {
    return shelf.list().stream().flatMap(secret -> SignInSecrets.session(secret).stream()).toList();
  }

  @Override
  public void add(Session session) {
    shelf.create(SignInSecrets.write(session));
  }

  @Override
  public boolean replace(Session basis, Session next) {
    return shelf
        .get(SignInSecrets.sessionName(basis.name()))
        .filter(stored -> SignInSecrets.session(stored).equals(Optional.of(basis)))
        .flatMap(stored -> shelf.update(stored, SignInSecrets.write(next)))
        .isPresent();
  }

  @Override
  public void remove(TokenName name) {
    shelf.delete(SignInSecrets.sessionName(name));
  }
}
