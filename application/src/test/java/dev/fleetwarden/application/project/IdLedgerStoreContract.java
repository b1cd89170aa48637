package dev.fleetwarden.application.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.application.project.IdLedgerStore.Stored;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.project.IdLedger;
import dev.fleetwarden.domain.project.IdSpan;
import dev.fleetwarden.domain.project.Pool;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

public abstract class IdLedgerStoreContract {
  protected abstract IdLedgerStore store();

  /** It has no ledger at first. */
  protected abstract FleetName fleet();

  /** Somebody deletes the fleet's ledger. */
  protected abstract void lose();

  protected abstract void disconnect();

  @Test
  void keepsEveryPartOfAnEntry() {
    var spans = Set.of(IdSpan.parse("5/10").orElseThrow(), IdSpan.parse("700/1").orElseThrow());
    var ledger =
        new IdLedger(
            Map.of(
                "shop",
                    new IdLedger.Entry(
                        Optional.of(Pool.DEFAULT.block(0)), Set.of(), Optional.empty()),
                "gone",
                    new IdLedger.Entry(
                        Optional.of(Pool.DEFAULT.block(1)), spans, Optional.of(Instant.EPOCH)),
                "outsider", new IdLedger.Entry(Optional.empty(), spans, Optional.empty())),
            true);
    assertThat(load().ledger()).isEqualTo(IdLedger.UNKNOWN);
    save(ledger);
    assertThat(load().ledger().entries()).isEqualTo(ledger.entries());
  }

  @Test
  void ofTwoWritersFromOneBasisTheSecondIsStale() {
    for (int size = 1; size <= 2; size++) {
      var basis = load();
      assertThat(store().save(fleet(), ledgerOf(size, "a"), basis)).isInstanceOf(Stored.class);
      assertThat(store().save(fleet(), ledgerOf(size, "b"), basis))
          .isInstanceOfSatisfying(
              IdLedgerStore.Failed.class,
              failed -> assertThat(failed.cause()).isInstanceOf(Failure.Stale.class));
      assertThat(load().ledger()).isEqualTo(ledgerOf(size, "a"));
    }
  }

  @Test
  void aLedgerThatWasDeletedSinceItWasReadIsStale() {
    save(ledgerOf(1, "a"));
    var basis = load();
    lose();
    assertThat(store().save(fleet(), ledgerOf(2, "a"), basis))
        .isInstanceOfSatisfying(
            IdLedgerStore.Failed.class,
            failed -> assertThat(failed.cause()).isInstanceOf(Failure.Stale.class));
  }

  @Test
  void anOutageIsNoMissingLedger() {
    var basis = load();
    disconnect();
    assertThat(List.of(store().load(fleet()), store().save(fleet(), ledgerOf(1, "a"), basis)))
        .allMatch(
            result ->
                result instanceof IdLedgerStore.Failed(var cause)
                    && cause.reason() == Failure.Reason.UNREACHABLE);
  }

  protected Stored load() {
    return (Stored) store().load(fleet());
  }

  protected void save(IdLedger ledger) {
    assertThat(store().save(fleet(), ledger, load())).isInstanceOf(Stored.class);
  }

  protected static IdLedger ledgerOf(int size, String prefix) {
    var entries = new HashMap<String, IdLedger.Entry>();
    for (int i = 0; i < size; i++) {
      entries.put(
          prefix + i,
          new IdLedger.Entry(Optional.of(Pool.DEFAULT.block(i)), Set.of(), Optional.empty()));
    }
    return new IdLedger(entries, true);
  }
}
