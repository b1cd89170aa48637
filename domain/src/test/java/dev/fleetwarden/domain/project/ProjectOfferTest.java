package dev.fleetwarden.domain.project;

import static dev.fleetwarden.domain.label.LabelSelector.EVERYTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.placement.DeliveryOptions;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.label.Labels;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ProjectOfferTest {
  private static final LabelSelector DEV = LabelSelector.matching("env", "dev");
  private static final LabelSelector PROD = LabelSelector.matching("env", "prod");

  @Test
  void aProjectGetsItsOffersSelectorOnce() {
    var offer = offer(PROD, false);

    assertThat(offer.selectorFor(Optional.of(DEV))).hasValue(PROD);
    assertThat(offer.selectorFor(Optional.empty())).hasValue(PROD);
    assertThat(offer.selectorFor(Optional.of(PROD))).isEmpty();
  }

  @Test
  void aSuspendedOfferHoldsOnlyTheProjectsThatItIsAheadOfAndEditsNone() {
    var offer = offer(PROD, true);

    assertThat(offer.isAheadOf(Optional.of(DEV))).isTrue();
    assertThat(offer.isAheadOf(Optional.of(PROD))).isFalse();
    assertThat(offer.selectorFor(Optional.of(DEV))).isEmpty();
  }

  @Test
  void anOfferOnEveryMemberEmptiesNoSelector() {
    var offer = offer(EVERYTHING, false);

    var edited = offer.selectorFor(Optional.of(DEV)).orElseThrow();

    assertThat(edited).isNotEqualTo(EVERYTHING);
    assertThat(edited.matches(Labels.of(Member.NAME_LABEL, "any"))).isTrue();
    assertThat(offer.isAheadOf(Optional.of(edited))).isFalse();
    assertThat(offer.isAheadOf(Optional.of(EVERYTHING))).isFalse();
  }

  private static ProjectOffer offer(LabelSelector members, boolean suspended) {
    return new ProjectOffer(
        new PolicyId("ProjectPolicy", new FleetName("fleet"), "tenants"),
        new ProjectPolicy(
            DeliveryOptions.selecting(members),
            EVERYTHING,
            Pool.DEFAULT,
            ProjectPolicy.DEFAULT_REUSE_AFTER),
        List.of(),
        1,
        Optional.empty(),
        "",
        suspended);
  }
}
