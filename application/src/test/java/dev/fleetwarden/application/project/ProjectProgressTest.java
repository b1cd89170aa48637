package dev.fleetwarden.application.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.delivery.Intent;
import dev.fleetwarden.domain.delivery.Marks;
import dev.fleetwarden.domain.delivery.Outcome;
import dev.fleetwarden.domain.delivery.Placement;
import dev.fleetwarden.domain.delivery.PolicyId;
import dev.fleetwarden.domain.delivery.Stance;
import dev.fleetwarden.domain.delivery.Terms;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.LabelSelector;
import dev.fleetwarden.domain.project.Ledger;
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
        Outcome.of(intent(Pool.DEFAULT, new Ledger(Map.of(), true)), List.of(), Placement.NONE);
    var progress = new ProjectProgress(outcome, Optional.empty());
    assertThat(progress.isAbout(intent(Pool.DEFAULT, Ledger.UNKNOWN))).isTrue();
    assertThat(progress.isAbout(intent(Pool.parse("1000-1999/10", "s0:/2", 5), Ledger.UNKNOWN)))
        .isFalse();
  }

  private static Intent intent(Pool pool, Ledger ledger) {
    var terms = Terms.selecting(LabelSelector.EVERYTHING);
    var policy =
        new ProjectPolicy(terms, LabelSelector.EVERYTHING, pool, ProjectPolicy.DEFAULT_REUSE_AFTER);
    return new Intent(
        new PolicyId("ProjectPolicy", new FleetName("fleet"), "ids"),
        1,
        ProjectAnnotations.KIND,
        Marks.FLEETWARDEN,
        terms,
        new Stance.Active(new ProjectAnnotations(policy, ledger, Optional.empty())));
  }
}
