package dev.fleetwarden.application.access;

import dev.fleetwarden.domain.access.ResourceDirectory;
import dev.fleetwarden.domain.fleet.MemberId;
import java.util.Optional;

/** The names by which each member knows its resources. */
public interface MemberResources {
  /** Nothing if the member does not say. */
  Optional<ResourceDirectory> of(MemberId member);
}
