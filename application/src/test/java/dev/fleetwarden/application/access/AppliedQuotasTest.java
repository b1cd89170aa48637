package dev.fleetwarden.application.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.fleet.FakeFleetView;
import dev.fleetwarden.application.fleet.FleetOverview;
import dev.fleetwarden.application.quota.AppliedQuotas;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.quota.Amounts;
import dev.fleetwarden.domain.quota.FleetQuota;
import dev.fleetwarden.domain.quota.QuotaScope;
import dev.fleetwarden.domain.rbac.Subject;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AppliedQuotasTest extends GatewayFixture {
  private final FleetOverview.Builder overview = new FleetOverview.Builder(FLEET);
  private final FakeFleetView view = new FakeFleetView();
  private final AppliedQuotas quotas = new AppliedQuotas(view, registry, rights);

  @Test
  void onlyWhoeverMayListANamespacesQuotasSeesThoseThatCoverItOnThatMember() {
    var member = open(FLEET, "one");
    grant(member, "shop", Subject.user("ann"), "list", "resourcequotas");
    grant(member, "shop", Subject.user("bob"), "get", "pods");
    add("all", LabelSelector.EVERYTHING, LabelSelector.Operator.DOES_NOT_EXIST);
    add("other-namespaces", LabelSelector.EVERYTHING, LabelSelector.Operator.EXISTS);
    add(
        "other-members",
        LabelSelector.matching("env", "prod"),
        LabelSelector.Operator.DOES_NOT_EXIST);

    assertThat(quotas.in(member.id(), "shop", person("ann")).orElseThrow())
        .extracting(quota -> quota.name().name())
        .containsExactly("all");
    assertThat(quotas.in(member.id(), "shop", person("bob"))).isEmpty();

    view.setDown(true);
    assertThatThrownBy(() -> quotas.in(member.id(), "shop", person("ann")))
        .isInstanceOf(Unavailable.class);
  }

  private void add(String name, LabelSelector members, LabelSelector.Operator label) {
    var labels =
        new LabelSelector(Set.of(new LabelSelector.Requirement("tenant", label, Set.of())));
    var spec =
        new FleetQuota(
            new PolicyId(FleetQuota.NAME, FLEET, name),
            new QuotaScope(labels, Map.of()),
            Amounts.read("pods=1"),
            Set.of());
    overview.add(
        new FleetOverview.Quota(
            new FleetOverview.PolicyName(FleetQuota.NAME, name),
            Optional.empty(),
            members,
            spec,
            Optional.empty()));
    view.put(overview.build());
  }
}
