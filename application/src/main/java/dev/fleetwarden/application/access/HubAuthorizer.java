package dev.fleetwarden.application.access;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.fleet.FleetName;

/** The hub's own RBAC. */
public interface HubAuthorizer {
  /**
   * Whether the person may list the fleet's MemberClusters.
   *
   * @throws Unavailable when the hub does not say
   */
  boolean maySee(Person person, FleetName fleet);
}
