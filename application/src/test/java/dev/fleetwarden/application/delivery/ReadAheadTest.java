package dev.fleetwarden.application.delivery;

import static dev.fleetwarden.application.Await.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.delivery.object.Marks;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.object.Selection;
import dev.fleetwarden.domain.delivery.ownership.Ownership;
import dev.fleetwarden.domain.delivery.placement.DeliveryOptions;
import dev.fleetwarden.domain.delivery.placement.DesiredState;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.delivery.plan.Plan;
import dev.fleetwarden.domain.delivery.policy.Policy;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.rbac.RbacCatalog;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReadAheadTest extends EngineFixture {
  private static final ResourceKind PARAMETER =
      ResourceKind.of("", "ConfigMap")
          .narrowedTo(Selection.metadataOf("default", "limits", LabelSelector.EVERYTHING));

  private final Intent intent =
      new Intent(
          id("early"),
          1,
          RbacCatalog.KIND,
          Marks.FLEETWARDEN,
          DeliveryOptions.selecting(LabelSelector.matching(Member.NAME_LABEL, "one")),
          new DesiredState.Active(new Reader(new RbacCatalog(List.of(grant("a", "get", ANN))))));

  private Runnable stopReading;

  @BeforeEach
  void readAhead() {
    stopReading = engine.readAhead(intent);
    soon().until(() -> one.watched().contains(PARAMETER));
  }

  @Test
  void onlySelectedMembersAreReadAndNoneIsWrittenUntilThePolicyIsPublished() {
    deliver("other");

    assertThat(one.watched()).contains(PARAMETER);
    assertThat(two.watched()).doesNotContain(PARAMETER);
    assertThat(one.writes()).isEmpty();

    engine.publish(intent);
    soon().until(() -> one.find(binding("a")).isPresent());
    engine.retract(intent.id());

    assertThat(one.writes()).containsExactly("create a-role", "create a");
    soon().until(() -> !one.watched().contains(PARAMETER));
  }

  @Test
  void aPolicyThatIsGivenUpLeavesNoWatchOfItsOwn() {
    stopReading.run();

    soon().until(() -> !one.watched().contains(PARAMETER));
  }

  @Test
  void aPolicyThatGoesBeforeItIsPlacedCallsForThePassThatEndsItsWatches() {
    var store = new AssignmentStore();
    store.expect(intent.id(), Set.of(PARAMETER));

    assertThat(store.dismiss(intent.id())).isTrue();
    assertThat(store.expected()).isEmpty();
    assertThat(store.dismiss(intent.id())).isFalse();
  }

  private record Reader(RbacCatalog catalog) implements Policy {
    @Override
    public Set<ResourceKind> reads() {
      return Set.of(PARAMETER, PARAMETER.unnarrowed());
    }

    @Override
    public Plan plan(Ownership ownership, Snapshot observed, Instant now) {
      return catalog.plan(ownership, observed, now);
    }

    @Override
    public Plan planRemovals(Ownership ownership, Snapshot observed, Instant now) {
      return catalog.planRemovals(ownership, observed, now);
    }
  }
}
