package dev.fleetwarden.application.fleet;

import dev.fleetwarden.domain.fleet.ConnectionState;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.status.Readiness;
import java.util.Map;
import java.util.Optional;

class FakeFleetViewTest extends FleetViewContract {
  private final FakeFleetView view = new FakeFleetView();

  @Override
  protected FleetView view() {
    return view;
  }

  @Override
  protected FleetName fleet(String prefix) {
    return new FleetName(prefix);
  }

  @Override
  protected void add(MemberId member) {
    var overview = new FleetOverview.Builder(member.fleet());
    overview.add(
        new FleetOverview.MemberRow(
            Member.of(member, Labels.NONE),
            Readiness.reconciling(ConnectionState.Cause.UNREACHABLE, ""),
            Optional.empty(),
            Optional.empty(),
            0,
            Map.of()));
    view.put(overview.build());
  }

  @Override
  protected void remove(MemberId member) {
    view.remove(member.fleet());
  }

  @Override
  protected void disconnect() {
    view.setDown(true);
  }
}
