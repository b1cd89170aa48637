package dev.fleetwarden.application.review;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.delivery.registry.FakeFleet;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.review.HubEdit;
import dev.fleetwarden.domain.review.HubObject;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ApplyToHubTest {
  private static final HubObject CATALOG = HubFiles.catalog(FakeFleet.NAME, Map.of("env", "dev"));
  private static final HubObject MEMBER = HubFiles.member(FakeFleet.NAME, Map.of());

  private final FakeDocumentStore hub = new FakeDocumentStore();
  private final ApplyToHub applier = new ApplyToHub(hub);
  private final List<String> said = new ArrayList<>();

  @Test
  void saysWhatBecameOfEachObject() {
    apply(MEMBER, CATALOG);
    apply(HubFiles.member(FakeFleet.NAME, Map.of("env", "dev")), CATALOG);

    assertThat(said)
        .containsExactly(
            "MemberCluster/fleet/one created",
            "RBACCatalog/fleet/team created",
            "MemberCluster/fleet/one configured",
            "RBACCatalog/fleet/team unchanged");
    assertThat(hub.writes).noneMatch(write -> write.startsWith("replace"));
  }

  @Test
  void anothersSelectorIsReplacedBeforeAnyMixtureIsStored() {
    hub.patch(CATALOG, HubFiles.catalog(FakeFleet.NAME, Map.of("ring", "1")).fields());

    assertThat(applier.preview(CATALOG, true).after().spec()).isEqualTo(CATALOG.spec());
    assertThat(applier.preview(CATALOG, false).after().spec()).isEqualTo(CATALOG.spec());
    assertThat(hub.writes).isEmpty();
    assertThat(apply(CATALOG).getFirst().after().spec()).isEqualTo(CATALOG.spec());
    assertThat(hub.writes).containsExactly("replace team", "apply team");
  }

  @Test
  void aSuspensionThatRacesWithTheApplyStands() {
    apply(CATALOG);
    hub.beforeWrite =
        () -> hub.patch(CATALOG, HubFiles.mapping(Map.of("spec", Map.of("suspend", true))));

    assertThat(apply(CATALOG).getFirst().after().holdsBack(CATALOG)).isTrue();
  }

  @Test
  void aRefusalThatTheMergeWouldHideStopsEveryWrite() {
    hub.patch(CATALOG, CATALOG.fields());

    assertThatThrownBy(() -> apply(MEMBER, CATALOG.withSpec(Tree.Mapping.EMPTY)))
        .hasMessageContaining("clusterSelector");
    assertThat(hub.writes).isEmpty();
  }

  @Test
  void aHubThatGoesAwayMidwayLeavesWordOfWhatItStored() {
    hub.beforeWrite = () -> hub.down = !hub.writes.isEmpty();

    assertThatThrownBy(() -> apply(MEMBER, CATALOG)).isInstanceOf(UserError.class);
    assertThat(said).containsExactly("MemberCluster/fleet/one created");
    assertThatThrownBy(() -> applier.preview(CATALOG, false)).isInstanceOf(UserError.class);
  }

  private List<HubEdit> apply(HubObject... files) {
    return applier.run(List.of(files), InstantSource.system(), said::add);
  }
}
