package dev.fleetwarden.application.delivery;

import dev.fleetwarden.domain.delivery.Assignment;
import dev.fleetwarden.domain.delivery.Baseline;
import dev.fleetwarden.domain.delivery.Mandate;
import dev.fleetwarden.domain.delivery.Plan;
import dev.fleetwarden.domain.delivery.PolicyId;
import dev.fleetwarden.domain.delivery.Roster;
import dev.fleetwarden.domain.delivery.Snapshot;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Plans one member's assignments: from what has changed where that is known, else in full. */
final class Planning {
  private final Amendments amendments;
  private final Map<PolicyId, Baseline> baselines = new HashMap<>();

  Planning(Amendments amendments) {
    this.amendments = amendments;
  }

  Plan plan(Assignment assignment, Snapshot observed, Roster roster, Instant now) {
    var id = assignment.policy();
    if (!(assignment.mandate() instanceof Mandate.Deliver(var policy))) {
      baselines.remove(id);
      return assignment.plan(observed, roster, now);
    }
    var ownership = assignment.ownership(roster);
    var baseline = baselines.get(id);
    var amendment =
        baseline == null ? null : amendments.between(id, baseline.policy(), policy).orElse(null);
    var touched =
        baseline == null || amendment == null
            ? Optional.<Set<String>>empty()
            : baseline.touched(assignment.kind().footprint(observed), ownership, observed, now);
    var plan =
        amendment != null && touched.isPresent()
            ? amendment.plan(touched.get(), ownership, observed, now)
            : assignment.plan(observed, roster, now);
    Baseline.after(plan, policy, ownership, observed, now)
        .ifPresent(settled -> baselines.put(id, settled));
    return plan;
  }

  void retain(Set<PolicyId> assigned) {
    baselines.keySet().retainAll(assigned);
  }
}
