package dev.fleetwarden.application.project;

import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.project.IdLedger;

/** Keeps one ledger for each fleet. */
public interface IdLedgerStore {
  /** A fleet with none has {@link IdLedger#UNKNOWN}. */
  Result load(FleetName fleet);

  /** All or nothing. Fails as stale if the store has changed since {@code basis}. */
  Result save(FleetName fleet, IdLedger ledger, Stored basis);

  /** What the store said. */
  sealed interface Result {}

  /**
   * A ledger as the store holds it.
   *
   * @param version meaningful to the store alone
   */
  record Stored(IdLedger ledger, String version) implements Result {}

  record Failed(Failure cause) implements Result {}
}
