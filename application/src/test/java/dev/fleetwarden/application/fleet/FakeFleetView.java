package dev.fleetwarden.application.fleet;

import dev.fleetwarden.domain.fleet.FleetName;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A hub's fleets in memory. */
public final class FakeFleetView implements FleetView {
  private final Map<FleetName, FleetOverview> overviews = new ConcurrentHashMap<>();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile boolean down;

  public void put(FleetOverview overview) {
    overviews.put(overview.fleet(), overview);
    listeners.forEach(Runnable::run);
  }

  public void remove(FleetName fleet) {
    overviews.remove(fleet);
    listeners.forEach(Runnable::run);
  }

  public void setDown(boolean isDown) {
    down = isDown;
  }

  @Override
  public List<FleetName> fleets() {
    return overviews.keySet().stream().sorted().toList();
  }

  @Override
  public FleetOverview read(FleetName fleet) {
    return overviews.getOrDefault(fleet, new FleetOverview.Builder(fleet).build());
  }

  @Override
  public List<String> gaps() {
    return down ? List.of("cannot read MemberCluster: connection refused") : List.of();
  }

  @Override
  public void onChange(Runnable listener) {
    listeners.add(listener);
  }
}
