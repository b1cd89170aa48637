package dev.fleetwarden.hub.access;

import dev.fleetwarden.application.access.signin.SessionStore;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.domain.access.signin.TokenName;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.ListQuery;
import java.util.List;
import java.util.Optional;

/** Sign-ins as Secrets, with a call to the hub for each question. */
public final class HubSessions implements SessionStore {
  private final SystemSecrets<Session> secrets;

  public HubSessions(KubeConnection hub, String namespace) {
    secrets = new SystemSecrets<>(hub, namespace, SignInSecrets.SESSION, SignInSecrets::session);
  }

  ListQuery query() {
    return secrets.query();
  }

  @Override
  public Optional<Session> find(TokenName name) {
    return secrets.find(SignInSecrets.sessionName(name));
  }

  @Override
  public List<Session> all() {
    return secrets.all();
  }

  @Override
  public void add(Session session) {
    secrets.create(SignInSecrets.write(session));
  }

  @Override
  public boolean replace(Session basis, Session next) {
    return secrets.replace(Optional.of(basis), SignInSecrets.write(next));
  }

  @Override
  public void remove(TokenName name) {
    secrets.delete(SignInSecrets.sessionName(name));
  }
}
