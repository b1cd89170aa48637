package dev.fleetwarden.domain.discovery;

import dev.fleetwarden.domain.label.Labels;
import java.util.Optional;
import java.util.Set;

/** One name in a fleet: the cluster that has it, if any, and the member that does. */
public record Candidate(Optional<DiscoveredCluster> cluster, ExistingMember member) {

  /** What the fleet needs. */
  public sealed interface Decision {
    record Leave() implements Decision {}

    record Enrol(ExistingMember.Discovered member) implements Decision {}

    record Remove() implements Decision {}
  }

  public Decision decide() {
    return switch (member) {
      case ExistingMember.Foreign _ -> new Decision.Leave();
      case ExistingMember.Nobody _ ->
          cluster
              .filter(DiscoveredCluster::up)
              .map(seen -> follow(seen, Labels.NONE, Set.of()))
              .orElseGet(Decision.Leave::new);
      // Its cluster may be restored later, so having none is no deletion.
      case ExistingMember.Restored(var labels, var copied) ->
          cluster.map(seen -> follow(seen, labels, copied)).orElseGet(Decision.Leave::new);
      // A control plane that is down again stays a member: the fleet must count it as unreachable.
      case ExistingMember.Discovered(_, var labels, var copied) ->
          cluster.map(seen -> follow(seen, labels, copied)).orElseGet(Decision.Remove::new);
    };
  }

  private Decision follow(DiscoveredCluster seen, Labels labels, Set<String> copied) {
    var wanted =
        new ExistingMember.Discovered(
            seen.owner(), labels.recopied(copied, seen.labels()), seen.labels().entries().keySet());
    return wanted.equals(member) ? new Decision.Leave() : new Decision.Enrol(wanted);
  }
}
