package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.api.lock.AccessLockResource;
import dev.fleetwarden.application.delivery.DeliveryEngine;
import dev.fleetwarden.application.lock.LockDirectory;
import dev.fleetwarden.application.lock.RestoreLocks;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.hub.delivery.PolicyController;
import dev.fleetwarden.hub.fleet.FleetContext;
import dev.fleetwarden.hub.lock.CachedLocks;
import dev.fleetwarden.hub.lock.HubLocks;
import dev.fleetwarden.hub.lock.LockAudit;
import dev.fleetwarden.hub.lock.LockSource;
import dev.fleetwarden.hub.runtime.SystemNamespace;
import dev.fleetwarden.kubeclient.watch.WatchCaches;

/** Who is locked, on every replica, and with the controller {@code rbac} the locks' delivery. */
final class LockModule extends AbstractModule {
  private final boolean delivers;

  LockModule(boolean delivers) {
    this.delivers = delivers;
  }

  @Override
  protected void configure() {
    bind(LockDirectory.class).to(CachedLocks.class);
    Multibinder.newSetBinder(binder(), Service.class).addBinding().to(CachedLocks.class);
    if (delivers) {
      install(new Delivery());
    }
  }

  @ProvidesIntoSet
  RequiredKind kind() {
    return new RequiredKind(AccessLockResource.class);
  }

  @Provides
  @Singleton
  CachedLocks locks(WatchCaches caches, DeliveryEngine engine) {
    var locks = new CachedLocks(caches);
    locks.inform(engine);
    return locks;
  }

  private static final class Delivery extends AbstractModule {
    @ProvidesIntoSet
    @LeaderOnly
    Service controller(FleetContext fleet, SystemNamespace system) {
      return new PolicyController<>(fleet, new LockSource(system));
    }

    @ProvidesIntoSet
    @LeaderOnly
    Service restorer(FleetContext fleet) {
      return new RestoreLocks(fleet.registry(), fleet.engine(), new HubLocks(fleet.caches()));
    }

    @ProvidesIntoSet
    @LeaderOnly
    Service audit(FleetContext fleet) {
      return new LockAudit(fleet.caches(), fleet.events());
    }
  }
}
