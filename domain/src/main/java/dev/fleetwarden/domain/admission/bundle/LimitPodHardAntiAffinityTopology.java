package dev.fleetwarden.domain.admission.bundle;

import dev.fleetwarden.domain.admission.Family;
import java.util.List;

/** Stops one pod from keeping all others out of a zone. */
record LimitPodHardAntiAffinityTopology() implements Plugin {
  @Override
  public List<PolicyBuilder> policies(List<Plugin> chain) {
    return List.of(
        policy(Family.VALIDATING)
            .on(PolicyBuilder.CREATE, "v1", "pods")
            .require(
                Cel.code(
                    """
                    dyn(object).spec.?affinity.?podAntiAffinity.?requiredDuringSchedulingIgnoredDuringExecution
                      .orValue([]).all(term, term.topologyKey == 'kubernetes.io/hostname')
                    """),
                "required anti-affinity may use only the topologyKey kubernetes.io/hostname"));
  }
}
