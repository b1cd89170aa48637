package dev.fleetwarden.application.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.delivery.object.Marks;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.outcome.Outcome;
import dev.fleetwarden.domain.delivery.placement.DeliveryOptions;
import dev.fleetwarden.domain.delivery.placement.DesiredState;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.delivery.placement.Placement;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.project.IdLedger;
import dev.fleetwarden.domain.project.Pool;
import dev.fleetwarden.domain.project.ProjectAnnotations;
import dev.fleetwarden.domain.project.ProjectPolicy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ProjectProgressTest {
  @Test
  void isAboutItsPolicyUnderAnyLedgerButNotAboutANamesake() {
    var outcome =
        Outcome.of(intent(Pool.DEFAULT, new IdLedger(Map.of(), true)), List.of(), Placement.NONE);
    var progress = new ProjectProgress(outcome, Optional.empty());
    assertThat(progress.isAbout(intent(Pool.DEFAULT, IdLedger.UNKNOWN))).isTrue();
    assertThat(progress.isAbout(intent(Pool.parse("1000-1999/10", "s0:/2", 5), IdLedger.UNKNOWN)))
        .isFalse();
  }

  private static Intent intent(Pool pool, IdLedger ledger) {
    var options = DeliveryOptions.selecting(LabelSelector.EVERYTHING);
    var policy =
        new ProjectPolicy(
            options, LabelSelector.EVERYTHING, pool, ProjectPolicy.DEFAULT_REUSE_AFTER);
    return new Intent(
        new PolicyId("ProjectPolicy", new FleetName("fleet"), "ids"),
        1,
        ProjectAnnotations.KIND,
        Marks.FLEETWARDEN,
        options,
        new DesiredState.Active(new ProjectAnnotations(policy, ledger, Optional.empty())));
  }
}
