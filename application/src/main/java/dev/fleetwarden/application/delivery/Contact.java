package dev.fleetwarden.application.delivery;

import dev.fleetwarden.domain.fleet.Connection;
import dev.fleetwarden.domain.fleet.Member;

/** A member, and the way to reach it or the reason that there is none. */
public sealed interface Contact {
  Member member();

  default void enrolIn(FleetRegistry registry) {
    switch (this) {
      case Reachable(var member, var access) -> registry.enrol(member, access);
      case Refused(var member, var reason) -> registry.refuse(member, reason);
    }
  }

  record Reachable(Member member, MemberAccess access) implements Contact {}

  record Refused(Member member, Connection.Down reason) implements Contact {}
}
