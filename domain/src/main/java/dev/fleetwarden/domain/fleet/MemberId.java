package dev.fleetwarden.domain.fleet;

/** A member's name across all fleets of a hub. */
public record MemberId(FleetName fleet, MemberName name) {
  public static MemberId of(String fleet, String name) {
    return new MemberId(new FleetName(fleet), new MemberName(name));
  }

  @Override
  public String toString() {
    return fleet + "/" + name;
  }
}
