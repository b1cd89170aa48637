package dev.fleetwarden.domain.delivery;

import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * A member as it was when a policy last had nothing to do or to say there. The next plan need look
 * only at what has changed since.
 *
 * @param until when the clock alone would have changed that plan
 */
public record Baseline(
    Policy policy, Ownership ownership, Snapshot observed, Instant from, Optional<Instant> until) {

  /** Empty unless the plan found all in order. */
  public static Optional<Baseline> after(
      Plan plan, Policy policy, Ownership ownership, Snapshot observed, Instant now) {
    return plan.steps().isEmpty() && plan.findings().isEmpty() && plan.warnings().isEmpty()
        ? Optional.of(new Baseline(policy, ownership, observed, now, plan.nextChange()))
        : Optional.empty();
  }

  /**
   * The names of the objects of these kinds that differ by now. Empty if more than objects has
   * changed, so that only a full plan will do.
   */
  public Optional<Set<String>> touched(
      Set<ResourceKind> kinds, Ownership current, Snapshot latest, Instant now) {
    if (now.isBefore(from)
        || (until.isPresent() && !now.isBefore(until.get()))
        || !ownership.equals(current)
        || !observed.version().equals(latest.version())) {
      return Optional.empty();
    }
    for (var kind : policy.reads()) {
      if (!observed.listing(kind).equals(latest.listing(kind))) {
        return Optional.empty();
      }
    }
    var names = new HashSet<String>();
    for (var kind : kinds) {
      if (!(observed.listing(kind) instanceof Listing.Complete before
          && latest.listing(kind) instanceof Listing.Complete after)) {
        return Optional.empty();
      }
      if (!before.equals(after)) {
        addDifferent(before, after, names);
        addDifferent(after, before, names);
      }
    }
    return Optional.of(names);
  }

  private static void addDifferent(
      Listing.Complete one, Listing.Complete other, Set<String> names) {
    one.objects()
        .forEach(
            (key, object) -> {
              if (!object.equals(other.objects().get(key))) {
                names.add(key.name());
              }
            });
  }
}
