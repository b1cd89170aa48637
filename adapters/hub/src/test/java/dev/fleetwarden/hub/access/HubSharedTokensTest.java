package dev.fleetwarden.hub.access;

import dev.fleetwarden.application.access.signin.SharedTokenStore;
import dev.fleetwarden.application.access.signin.SharedTokenStoreContract;
import org.junit.jupiter.api.AutoClose;

class HubSharedTokensTest extends SharedTokenStoreContract {
  @AutoClose private final RelayedHub hub = new RelayedHub();
  private final SharedTokenStore store =
      new HubSharedTokens(hub.connection, hub.cluster.newNamespace("tokens"));

  @Override
  protected SharedTokenStore store() {
    return store;
  }

  @Override
  protected void setDown(boolean down) {
    hub.setDown(down);
  }
}
