package dev.fleetwarden.application.quota;

import static dev.fleetwarden.application.certificate.Faults.assertStale;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.quota.Amounts;
import dev.fleetwarden.domain.quota.QuotaLedger;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

public abstract class QuotaLedgerStoreContract {
  private static final Amounts LIMIT =
      Amounts.read("pods=5,requests.cpu=1500m,requests.memory=3Gi");
  private static final Instant THEN = Instant.parse("2027-01-01T09:00:00.123456789Z");

  protected static final QuotaLedger LEDGER =
      new QuotaLedger(
          1000,
          Optional.of(THEN),
          Map.of(
              new MemberName("empty"),
              Map.of(),
              new MemberName("prod.eu"),
              Map.of(
                  "shop",
                  QuotaLedger.Entry.settled("uid-1", new QuotaLedger.Grant(LIMIT, 1000)),
                  "batch",
                  new QuotaLedger.Entry(
                      "uid-2",
                      new QuotaLedger.Grant(Amounts.NONE, 0),
                      LIMIT,
                      QuotaLedger.RecountState.ECHOED,
                      THEN))));

  protected abstract QuotaLedgerStore store();

  protected abstract PolicyId quota();

  protected abstract void disconnect();

  @Test
  void aLedgerComesBackAsItWasSavedUntilItIsDeleted() {
    assertThat(load().ledger()).isEqualTo(QuotaLedger.UNKNOWN);
    assertThat(store().save(quota(), LEDGER, load())).isEqualTo(load());
    assertThat(load().ledger()).isEqualTo(LEDGER);
    assertThat(store().delete(quota())).isEmpty();
    assertThat(store().delete(quota())).isEmpty();
    assertThat(load().ledger()).isEqualTo(QuotaLedger.UNKNOWN);
  }

  @Test
  void aSaveFromAnOldReadingIsStale() {
    var none = load();
    store().save(quota(), LEDGER, none);
    var first = load();
    store().save(quota(), QuotaLedger.UNKNOWN, first);
    var second = load();
    assertStale(none);
    assertStale(first);
    store().delete(quota());
    assertStale(second);
  }

  @Test
  void anOutageIsNotAbsence() {
    disconnect();
    assertThat(store().load(quota())).isInstanceOf(QuotaLedgerStore.Failed.class);
    assertThat(store().delete(quota())).isPresent();
  }

  protected QuotaLedgerStore.Stored load() {
    return (QuotaLedgerStore.Stored) store().load(quota());
  }

  private void assertStale(QuotaLedgerStore.Stored basis) {
    assertThat(store().save(quota(), LEDGER, basis))
        .isInstanceOfSatisfying(
            QuotaLedgerStore.Failed.class,
            failed -> assertThat(failed.cause()).isInstanceOf(Failure.Stale.class));
  }
}
