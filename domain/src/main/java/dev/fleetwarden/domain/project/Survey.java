package dev.fleetwarden.domain.project;

import dev.fleetwarden.domain.delivery.Listing;
import dev.fleetwarden.domain.delivery.LiveObject;
import dev.fleetwarden.domain.fleet.Member;
import java.util.Collection;
import java.util.List;

/** What is known of one member's namespaces. */
public record Survey(Member member, Listing namespaces) {
  boolean isKnown() {
    return namespaces instanceof Listing.Complete;
  }

  Collection<LiveObject> found() {
    return namespaces instanceof Listing.Complete complete
        ? complete.objects().values()
        : List.of();
  }
}
