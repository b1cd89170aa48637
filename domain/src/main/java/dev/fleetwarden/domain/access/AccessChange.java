package dev.fleetwarden.domain.access;

import dev.fleetwarden.domain.delivery.Snapshot;
import java.util.List;

/** Who gains and who loses what, between two states of one member. */
public record AccessChange(List<Entitlement> gained, List<Entitlement> lost) {
  public static final AccessChange NONE = new AccessChange(List.of(), List.of());

  public AccessChange {
    gained = List.copyOf(gained);
    lost = List.copyOf(lost);
  }

  public static AccessChange between(Snapshot before, Snapshot after) {
    if (!before.knows(EffectiveAccess.KINDS)) {
      return NONE;
    }
    var was = EffectiveAccess.of(before);
    var will = EffectiveAccess.of(after);
    return new AccessChange(will.beyond(was), was.beyond(will));
  }

  public boolean isEmpty() {
    return gained.isEmpty() && lost.isEmpty();
  }
}
