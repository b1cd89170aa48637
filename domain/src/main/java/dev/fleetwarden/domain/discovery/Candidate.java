package dev.fleetwarden.domain.discovery;

import dev.fleetwarden.domain.fleet.Labels;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** One name in a fleet: the cluster that has it, if any, and the member that does. */
public record Candidate(Optional<Sighting> cluster, Listed member) {

  /** What the fleet needs. */
  public sealed interface Decision {
    record Leave() implements Decision {}

    record Enrol(Listed.Discovered member) implements Decision {}

    record Remove() implements Decision {}
  }

  public Decision decide() {
    return switch (member) {
      case Listed.Foreign _ -> new Decision.Leave();
      case Listed.Nobody _ ->
          cluster
              .filter(Sighting::up)
              .<Decision>map(seen -> new Decision.Enrol(mirroring(seen, Map.of())))
              .orElseGet(Decision.Leave::new);
      // Its cluster may be restored later, so having none is no deletion.
      case Listed.Restored(var labels, var copied) ->
          cluster
              .map(seen -> follow(new Listed.Discovered("", labels, copied), seen))
              .orElseGet(Decision.Leave::new);
      // A control plane that is down again stays a member: the fleet must count it as unreachable.
      case Listed.Discovered listed ->
          cluster.map(seen -> follow(listed, seen)).orElseGet(Decision.Remove::new);
    };
  }

  private static Decision follow(Listed.Discovered listed, Sighting seen) {
    var theirs = new HashMap<>(listed.labels().entries());
    theirs.keySet().removeAll(listed.copied());
    var wanted = mirroring(seen, theirs);
    return wanted.equals(listed) ? new Decision.Leave() : new Decision.Enrol(wanted);
  }

  private static Listed.Discovered mirroring(Sighting seen, Map<String, String> kept) {
    var labels = new HashMap<>(kept);
    labels.putAll(seen.labels().entries());
    return new Listed.Discovered(seen.uid(), new Labels(labels), seen.labels().entries().keySet());
  }
}
