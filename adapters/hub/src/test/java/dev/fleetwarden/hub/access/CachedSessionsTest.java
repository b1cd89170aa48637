package dev.fleetwarden.hub.access;

import static dev.fleetwarden.application.Await.soon;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.access.signin.SessionStore;
import dev.fleetwarden.application.access.signin.SessionStoreContract;
import dev.fleetwarden.application.access.signin.StoredSignIns;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CachedSessionsTest extends SessionStoreContract {
  @AutoClose private final RelayedHub hub = new RelayedHub();
  private final String namespace = hub.cluster.newNamespace("sign-ins");
  private final AtomicReference<Instant> now = new AtomicReference<>(StoredSignIns.NOW);
  @AutoClose private final WatchCaches caches = new WatchCaches(hub.connection, List.of());
  @AutoClose private final CachedSessions store = new CachedSessions(caches, namespace, now::get);

  @BeforeEach
  void start() {
    store.start();
    soon().until(store::isReady);
  }

  @Override
  protected SessionStore store() {
    return store;
  }

  @Override
  protected void setDown(boolean down) {
    hub.setDown(down);
  }

  @Test
  void aReplicaThatCannotSeeSignOutsSoonStopsAnswering() {
    var session = StoredSignIns.session();
    try (var other = new RelayedHub()) {
      var elsewhere = new HubSessions(other.connection, namespace);
      elsewhere.add(session);
      soon().until(() -> store.all().contains(session));

      setDown(true);
      elsewhere.remove(session.name());
    }
    soon()
        .untilAsserted(
            () -> {
              now.updateAndGet(before -> before.plusSeconds(11));
              assertThatThrownBy(() -> store.find(session.name())).isInstanceOf(Unavailable.class);
            });

    setDown(false);
    soon().ignoreException(Unavailable.class).until(() -> store.find(session.name()).isEmpty());
  }
}
