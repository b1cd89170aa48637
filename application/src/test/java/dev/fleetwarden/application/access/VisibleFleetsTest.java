package dev.fleetwarden.application.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.fleet.FakeFleetView;
import dev.fleetwarden.application.fleet.FleetOverview;
import dev.fleetwarden.application.lock.FakeLocks;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.rbac.Subject;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class VisibleFleetsTest {
  private static final FleetName SHOP = new FleetName("shop");
  private static final FleetName BANK = new FleetName("bank");
  private static final Person ANN = new Person("ann", Set.of("sre"));

  private final FakeHubAuthorizer hub = new FakeHubAuthorizer();
  private final FakeFleetView view = new FakeFleetView();
  private final FakeLocks locks = new FakeLocks();
  private final VisibleFleets fleets = new VisibleFleets(view, hub, locks);

  VisibleFleetsTest() {
    List.of(SHOP, BANK).forEach(fleet -> view.put(new FleetOverview.Builder(fleet).build()));
  }

  @Test
  void aLockHidesItsFleetAndNoOther() {
    List.of(SHOP, BANK).forEach(fleet -> hub.allow(fleet, Subject.user("ann")));

    locks.lock(SHOP, "ann");

    assertThat(fleets.visibleTo(ANN)).containsExactly(BANK);
    assertThat(fleets.snapshot(SHOP, ANN)).isEmpty();
    assertThat(fleets.lockedTo(ANN)).containsExactly(SHOP);
  }

  @Test
  void aPersonSeesTheFleetsWhoseMembersTheyMayList() {
    hub.allow(SHOP, Subject.group("sre"));
    hub.allow(BANK, Subject.user("bob"));

    assertThat(fleets.visibleTo(ANN)).containsExactly(SHOP);
    assertThat(fleets.snapshot(SHOP, ANN).orElseThrow().overview().fleet()).isEqualTo(SHOP);
    assertThat(fleets.snapshot(BANK, ANN)).isEmpty();
  }

  @Test
  void theHubIsNotAskedAboutAFleetThatDoesNotExist() {
    var absent = new FleetName("absent");
    hub.allow(absent, Subject.user("ann"));

    assertThat(fleets.isVisible(absent, ANN)).isFalse();
    assertThat(hub.calls("maySee")).isZero();
  }

  @Test
  void aSnapshotSaysWhenItMayBeOutOfDate() {
    hub.allow(SHOP, Subject.user("ann"));
    assertThat(fleets.snapshot(SHOP, ANN).orElseThrow().current()).isTrue();

    view.setDown(true);

    assertThat(fleets.snapshot(SHOP, ANN).orElseThrow().current()).isFalse();
  }

  @Test
  void aSilentHubNeitherShowsNorHidesAFleet() {
    hub.allow(SHOP, Subject.user("ann"));

    hub.timeOutNext("maySee");
    assertThatThrownBy(() -> fleets.snapshot(SHOP, ANN)).isInstanceOf(Unavailable.class);
    hub.setDown(true);
    assertThatThrownBy(() -> fleets.visibleTo(ANN)).isInstanceOf(Unavailable.class);
  }
}
