package dev.fleetwarden.application.access;

import dev.fleetwarden.domain.access.GroupIndex;

/** The fleets' own groups. */
public interface GroupDirectory {
  /** From memory. */
  GroupIndex current();
}
