package dev.fleetwarden.hub.access;

import dev.fleetwarden.application.access.signin.CodeStore;
import dev.fleetwarden.application.access.signin.CodeStoreContract;
import org.junit.jupiter.api.AutoClose;

class HubCodesTest extends CodeStoreContract {
  @AutoClose private final RelayedHub hub = new RelayedHub();
  private final CodeStore store = new HubCodes(hub.connection, hub.cluster.newNamespace("codes"));

  @Override
  protected CodeStore store() {
    return store;
  }

  @Override
  protected void setDown(boolean down) {
    hub.setDown(down);
  }
}
