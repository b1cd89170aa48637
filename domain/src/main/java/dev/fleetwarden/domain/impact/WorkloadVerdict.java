package dev.fleetwarden.domain.impact;

import dev.fleetwarden.domain.delivery.object.ObjectKey;
import java.util.Comparator;

/**
 * A verdict on a workload, or on an object that nothing manages.
 *
 * @param judgedAs the kind of the object that got the verdict, such as the workload's Pod
 */
public record WorkloadVerdict(ObjectKey workload, String judgedAs, Verdict verdict) {
  static final Comparator<WorkloadVerdict> ORDER =
      Comparator.comparing((WorkloadVerdict each) -> each.workload.namespace())
          .thenComparing(WorkloadVerdict::workload)
          .thenComparing(each -> each.verdict.effect())
          .thenComparing(each -> each.verdict.policy())
          .thenComparing(each -> each.verdict.message());

  public boolean isNewDenial() {
    return verdict.isNew() && verdict.effect() == Effect.DENIED;
  }
}
