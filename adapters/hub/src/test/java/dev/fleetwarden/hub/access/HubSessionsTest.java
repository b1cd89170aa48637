package dev.fleetwarden.hub.access;

import dev.fleetwarden.application.access.signin.SessionStore;
import dev.fleetwarden.application.access.signin.SessionStoreContract;
import org.junit.jupiter.api.AutoClose;

class HubSessionsTest extends SessionStoreContract {
  @AutoClose private final RelayedHub hub = new RelayedHub();
  private final SessionStore store =
      new HubSessions(hub.connection, hub.cluster.newNamespace("sign-ins"));

  @Override
  protected SessionStore store() {
    return store;
  }

  @Override
  protected void setDown(boolean down) {
    hub.setDown(down);
  }
}
