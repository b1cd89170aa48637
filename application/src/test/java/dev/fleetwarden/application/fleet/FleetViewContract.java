package dev.fleetwarden.application.fleet;

import static dev.fleetwarden.application.Await.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What the use cases may rely on, of the view of a hub's fleets. */
public abstract class FleetViewContract {
  /** Of a hub that holds nothing yet. */
  protected abstract FleetView view();

  /** A fleet that the view covers, whose name begins with {@code bank} or {@code shop}. */
  protected abstract FleetName fleet(String prefix);

  /** As its fleet's only object. */
  protected abstract void add(MemberId member);

  protected abstract void remove(MemberId member);

  protected abstract void disconnect();

  @Test
  void fleetsAreListedInOrderWhileTheyHoldAnythingAndListenersHearOfItAfterwards() {
    var shop = MemberId.of(fleet("shop").value(), "one");
    var bank = MemberId.of(fleet("bank").value(), "two");
    assertThat(view().fleets()).isEmpty();
    var heard = new CopyOnWriteArrayList<List<FleetName>>();
    view().onChange(() -> heard.add(view().fleets()));

    add(shop);
    add(bank);
    soon().until(() -> heard.contains(List.of(bank.fleet(), shop.fleet())));
    assertThat(membersOf(shop.fleet())).containsExactly(shop);
    assertThat(membersOf(bank.fleet())).containsExactly(bank);

    heard.clear();
    remove(shop);
    soon().until(() -> heard.contains(List.of(bank.fleet())));
    assertThat(view().read(shop.fleet()))
        .isEqualTo(new FleetOverview.Builder(shop.fleet()).build());
  }

  @Test
  void anOutageIsAGapAndEmptiesNoFleet() {
    var member = MemberId.of(fleet("shop").value(), "one");
    add(member);
    soon().until(() -> view().fleets().contains(member.fleet()) && view().gaps().isEmpty());

    disconnect();
    assertThat(soon().until(view()::gaps, gaps -> !gaps.isEmpty()))
        .anyMatch(gap -> gap.startsWith("cannot read MemberCluster: "));
    assertThat(view().fleets()).containsExactly(member.fleet());
    assertThat(membersOf(member.fleet())).containsExactly(member);
  }

  private List<MemberId> membersOf(FleetName fleet) {
    return view().read(fleet).members().stream().map(row -> row.member().id()).toList();
  }
}
