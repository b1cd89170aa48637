package dev.fleetwarden.application.project;

import dev.fleetwarden.application.delivery.registry.FakeFleet;
import dev.fleetwarden.domain.fleet.FleetName;

class FakeIdLedgerStoreTest extends IdLedgerStoreContract {
  private final FakeIdLedgerStore fake = new FakeIdLedgerStore();

  @Override
  protected IdLedgerStore store() {
    return fake;
  }

  @Override
  protected FleetName fleet() {
    return FakeFleet.NAME;
  }

  @Override
  protected void lose() {
    fake.lose(fleet());
  }

  @Override
  protected void disconnect() {
    fake.down = true;
  }
}
