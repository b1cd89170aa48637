package dev.fleetwarden.hub.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.application.project.IdLedgerStore;
import dev.fleetwarden.application.project.IdLedgerStoreContract;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.project.IdLedger;
import dev.fleetwarden.kubeclient.config.Kubeconfigs;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.testkit.Relay;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConfigMapIdLedgerStoreTest extends IdLedgerStoreContract {
  private static final TestCluster HUB = TestClusters.hub();

  private final FleetName fleet = new FleetName(HUB.newNamespace("ledger"));
  @AutoClose private final Relay relay = Relay.to(HUB);

  @AutoClose
  private final KubeConnection connection =
      KubeConnection.open(Kubeconfigs.untrusted(relay.kubeconfig().getBytes(UTF_8), null));

  @Override
  protected IdLedgerStore store() {
    return new ConfigMapIdLedgerStore(connection);
  }

  @Override
  protected FleetName fleet() {
    return fleet;
  }

  @Override
  protected void lose() {
    HUB.kubectl("delete", "configmap", ConfigMapIdLedgerStore.HEAD, "-n", fleet.value()).orThrow();
  }

  @Override
  protected void disconnect() {
    relay.refuse();
  }

  @Test
  void holdsAHundredThousandOfTheLongestNamesAndKnowsWhenAPageIsLost() {
    var full = ledgerOf(100_000, "n".repeat(57));
    save(full);
    assertThat(load().ledger()).isEqualTo(full);

    var before = pages();
    save(ledgerOf(99_999, "n".repeat(57)));
    assertThat(pages())
        .hasSameSizeAs(before)
        .filteredOn(name -> !before.contains(name))
        .hasSizeLessThanOrEqualTo(1);

    HUB.kubectl("delete", pages().getFirst(), "-n", fleet.value()).orThrow();
    assertThat(load().ledger().isWhole()).isFalse();

    save(ledgerOf(2, "a"));
    assertThat(load().ledger()).isEqualTo(ledgerOf(2, "a"));
    assertThat(pages()).isEmpty();
  }

  @Test
  void aDamagedLineCostsOnlyItself() {
    save(ledgerOf(2, "a"));
    HUB.kubectl(
            "patch",
            "configmap",
            ConfigMapIdLedgerStore.HEAD,
            "-n",
            fleet.value(),
            "-p",
            "{\"data\":{\"a0\":\"uids=x\"}}")
        .orThrow();
    assertThat(load().ledger().isWhole()).isFalse();
    assertThat(load().ledger().entries()).containsOnlyKeys("a1");
  }

  @Test
  void oneFromABackupKeepsItsEntriesAndIsWholeOnlyOnceItIsSavedAgain() {
    save(ledgerOf(2, "a"));
    HUB.kubectl(
            "annotate",
            "configmap",
            ConfigMapIdLedgerStore.HEAD,
            "-n",
            fleet.value(),
            IdLedger.RESTORED + "=true")
        .orThrow();
    assertThat(load().ledger().isWhole()).isFalse();
    assertThat(load().ledger().entries()).containsOnlyKeys("a0", "a1");

    save(ledgerOf(3, "a"));
    assertThat(load().ledger()).isEqualTo(ledgerOf(3, "a"));
  }

  @Test
  void leavesAnotherOwnersConfigMapAlone() {
    HUB.kubectl("create", "configmap", ConfigMapIdLedgerStore.HEAD, "-n", fleet.value()).orThrow();
    assertThat(store().load(fleet))
        .isInstanceOfSatisfying(
            IdLedgerStore.Failed.class,
            failed -> assertThat(failed.cause().reason()).isEqualTo(Failure.Reason.CONFLICT));
  }

  private List<String> pages() {
    return HUB.kubectl(
            "get",
            "configmaps",
            "-n",
            fleet.value(),
            "-l",
            "fleetwarden.dev/project-ledger=page",
            "--no-headers")
        .orThrow()
        .lines()
        .map(line -> "configmap/" + line.substring(0, line.indexOf(' ')))
        .toList();
  }
}
