package dev.fleetwarden.application.project;

import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.project.IdLedger;
import java.util.HashMap;
import java.util.Map;

/** Ledgers in memory, which conflict, disconnect, and lose the answer to a write that they took. */
final class FakeIdLedgerStore implements IdLedgerStore {
  private static final Stored NONE = new Stored(IdLedger.UNKNOWN, "");

  private final Map<FleetName, Stored> ledgers = new HashMap<>();
  private long version;
  volatile boolean down;
  volatile boolean losesNextAnswer;

  @Override
  public synchronized Result load(FleetName fleet) {
    return down ? new Failed(Failure.unreachable("connection refused")) : stored(fleet);
  }

  @Override
  public synchronized Result save(FleetName fleet, IdLedger ledger, Stored basis) {
    if (down) {
      return load(fleet);
    }
    if (!stored(fleet).version().equals(basis.version())) {
      return new Failed(new Failure.Stale("the ledger has changed"));
    }
    put(fleet, ledger);
    boolean lost = losesNextAnswer;
    losesNextAnswer = false;
    return lost
        ? new Failed(Failure.unreachable("the server did not answer in time"))
        : stored(fleet);
  }

  synchronized Stored stored(FleetName fleet) {
    return ledgers.getOrDefault(fleet, NONE);
  }

  /** Someone else's write. */
  synchronized void put(FleetName fleet, IdLedger ledger) {
    ledgers.put(fleet, new Stored(ledger, Long.toString(++version)));
  }

  synchronized void lose(FleetName fleet) {
    ledgers.remove(fleet);
  }
}
