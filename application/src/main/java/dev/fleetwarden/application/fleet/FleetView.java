package dev.fleetwarden.application.fleet;

import dev.fleetwarden.domain.fleet.FleetName;
import java.util.List;

/** The fleets of a hub, as their statuses tell it. */
public interface FleetView {
  /** Those that hold anything of ours, in order. */
  List<FleetName> fleets();

  FleetOverview read(FleetName fleet);

  /** What could not be read, and why. The overviews lack that, or are out of date. */
  List<String> gaps();

  /** The listener must not block. */
  void onChange(Runnable listener);
}
