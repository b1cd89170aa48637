package dev.fleetwarden.domain.admission;

import static dev.fleetwarden.domain.admission.Fixtures.LIMITS;
import static dev.fleetwarden.domain.admission.Fixtures.OURS;
import static dev.fleetwarden.domain.admission.Fixtures.list;
import static dev.fleetwarden.domain.admission.Fixtures.manifest;
import static dev.fleetwarden.domain.admission.Fixtures.plan;
import static dev.fleetwarden.domain.admission.Fixtures.setOf;
import static dev.fleetwarden.domain.admission.Fixtures.spell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.domain.delivery.object.Marks;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.delivery.object.Write;
import dev.fleetwarden.domain.delivery.ownership.KnownPolicies;
import dev.fleetwarden.domain.delivery.ownership.Ownership;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.FleetName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CarriedCrdTest {
  private static final ObjectKey CRD = ObjectKey.of(CustomKind.DEFINITIONS, "limits.example.com");
  private static final Snapshot WITH_ANOTHERS = Fixtures.member("v1.34.0");
  private static final Snapshot BARE =
      Fixtures.listing(
          WITH_ANOTHERS.after(List.of(new Write.Delete(WITH_ANOTHERS.find(CRD).orElseThrow()))),
          LIMITS,
          Listing.NOT_SERVED);

  @Test
  void aMissingCrdGoesFirstAndTheRestWaitsUntilItsKindIsServed() {
    var first = plan(library("a"), BARE);
    var stored = Fixtures.running(installed(), false, Duration.ZERO);

    assertThat(spell(first.writes())).containsExactly("create limits.example.com");
    assertThat(first.findings()).isEmpty();
    var waiting = plan(library("a"), stored);
    assertThat(waiting.isInOrder()).isTrue();
    assertThat(waiting.awaited()).contains("the CRD of Limits");
    assertThat(spell(library("a").plan(OURS, served(stored), Instant.ofEpochSecond(40)).writes()))
        .containsExactly("create default", "create p", "create b");
    assertThat(Fixtures.failures(library("a").plan(OURS, stored, Instant.ofEpochSecond(61))))
        .isNotEmpty()
        .allMatch(failure -> failure.contains("does not serve the parameter kind"));
  }

  @Test
  void onlyTheSetThatInstalledACrdUpdatesIt() {
    var member = served(installed());
    var adopting =
        new Ownership(
            new PolicyId(AdmissionKind.NAME, new FleetName("fleet"), "other"),
            Marks.FLEETWARDEN,
            true,
            KnownPolicies.UNKNOWN);

    assertThat(spell(plan(library("b"), member).writes()))
        .containsExactly("update limits.example.com");
    for (var plan :
        List.of(
            plan(library("b"), WITH_ANOTHERS),
            library("b").plan(adopting, member, Instant.EPOCH))) {
      assertThat(spell(plan.writes())).containsExactly("create default", "create p", "create b");
      assertThat(plan.findings()).isEmpty();
    }
  }

  @Test
  void neitherAnEditNorAWithdrawalDeletesIt() {
    var member = Fixtures.delivered(library("a"), served(installed()));
    var kind = new AdmissionKind(Optional.of(Fixtures.OWNER), Set.of(LIMITS));

    for (var plan : List.of(plan(setOf(), member), kind.withdraw(OURS, member, Instant.EPOCH))) {
      assertThat(spell(plan.writes())).containsExactly("delete b", "delete p", "delete default");
    }
    assertThat(Marks.FLEETWARDEN.owner(member.find(CRD).orElseThrow().metadata())).isEmpty();
  }

  @Test
  void aSetCarriesNoCrdButThoseOfItsParameters() {
    assertThatThrownBy(() -> setOf(crd("a"), Fixtures.policy("p")))
        .hasMessageContaining("manifests[0].spec.names.kind: is no paramKind of a policy");
  }

  @Test
  void anImportThatIsTooLargeIsSplitIntoValidSets() {
    var objects = new ArrayList<AdmissionObject>();
    for (int i = 0; i < 600; i++) {
      objects.add(AdmissionObject.parse(Fixtures.policyWithLimits("p" + i)));
      objects.add(AdmissionObject.parse(Fixtures.bindingWithLimits("b" + i, "p" + i, "default")));
    }
    var builder = new PolicySetBuilder(objects);
    builder.addCrd(AdmissionObject.parse(crd("a")));
    builder.addParameter(AdmissionObject.parse(manifest(LIMITS, "default")));

    assertThat(builder.sets(_ -> 1))
        .map(manifests -> new AdmissionPolicySet(Optional.empty(), List.of(), manifests))
        .map(set -> set.manifests().size())
        .containsExactly(1000, 202);
    assertThat(builder.sets(_ -> 2000)).hasSize(3);
  }

  /** With the CRD as a member's watch tells of it. */
  private static Snapshot installed() {
    var written = Fixtures.delivered(library("a"), BARE).find(CRD).orElseThrow();
    var content = CustomKind.of(References.fields(written));
    return BARE.after(List.of(new Write.Create(CRD, written.metadata(), content)));
  }

  private static Snapshot served(Snapshot member) {
    return Fixtures.listing(member, LIMITS, new Listing.Complete("v1", false, Map.of()));
  }

  private static AdmissionPolicySet library(String revision) {
    return setOf(
        crd(revision),
        manifest(LIMITS, "default"),
        Fixtures.policyWithLimits("p"),
        Fixtures.bindingWithLimits("b", "p", "default"));
  }

  private static Tree crd(String revision) {
    var version =
        Fixtures.tree("name=v1", "schema.openAPIV3Schema.description=" + revision)
            .with("served", new Tree.Flag(true));
    return Fixtures.set(
        manifest(
            new ResourceKind("apiextensions.k8s.io", "CustomResourceDefinition", "v1"),
            CRD.name(),
            "spec.group=example.com",
            "spec.names.kind=Limits",
            "spec.names.plural=limits"),
        "spec.versions",
        list(version));
  }
}
