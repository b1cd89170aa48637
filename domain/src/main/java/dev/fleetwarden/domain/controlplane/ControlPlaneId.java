package dev.fleetwarden.domain.controlplane;

import dev.fleetwarden.domain.fleet.FleetName;

/** A control plane's name on the hub. Its text is the stamp that marks a cluster as ours. */
public record ControlPlaneId(FleetName fleet, String name) {
  public static ControlPlaneId of(String fleet, String name) {
    return new ControlPlaneId(new FleetName(fleet), name);
  }

  /** By name and not by UID, so that a restored hub finds its clusters. */
  public String stamp() {
    return fleet + "/" + name;
  }

  @Override
  public String toString() {
    return stamp();
  }
}
