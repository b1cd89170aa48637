package dev.fleetwarden.api.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.fleetwarden.api.delivery.PolicyStatus;
import dev.fleetwarden.domain.delivery.ResourceKind;
import dev.fleetwarden.domain.fleet.InvalidSpecException;
import dev.fleetwarden.domain.fleet.Violation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class PolicySetsTest {
  private static final String POLICY =
      """
      {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: p}, spec: {paramKind: {apiVersion: v1, kind: ConfigMap}}}""";

  @Test
  void namesEveryFaultByItsField() {
    var set =
        set(
            """
        clusterSelector: {}
        enforcement: Block
        rollout: {waves: [{soak: soon}]}
        bundles:
        - name: calicoo
        - name: origin
          plugins:
            AlwaysPullImages:
            RunOnceDuration: {activeDeadlineSecondsLimit: -1}
        manifests: [{apiVersion: v1, kind: ConfigMap}]
        """);

    assertThatThrownBy(() -> PolicySets.toIntent(set))
        .isInstanceOfSatisfying(
            InvalidSpecException.class,
            e ->
                assertThat(e.violations())
                    .extracting(Violation::field)
                    .containsExactlyInAnyOrder(
                        "spec.enforcement",
                        "spec.rollout.waves[0].clusterSelector",
                        "spec.rollout.waves[0].soak",
                        "spec.bundles[0].name",
                        "spec.bundles[1].plugins.AlwaysPullImages",
                        "spec.bundles[1].plugins.RunOnceDuration.activeDeadlineSecondsLimit",
                        "spec.manifests[0].metadata.name"));
  }

  @Test
  void theRevisionFollowsWhatReachesMembersAndNothingElse() {
    var revision =
        revisionOf(
            "bundles: [{name: origin, plugins: {AlwaysPullImages: {}, IngressAdmission: {}}}]");

    assertThat(
            revisionOf(
                """
        bundles: [{plugins: {IngressAdmission: {}, AlwaysPullImages: {}}, name: origin}]
        manifests: []
        rollout: {waves: [{clusterSelector: {}, soak: 1m}]}
        withdrawalLimit: 9
        """))
        .isEqualTo(revision);
    assertThat(revisionOf("bundles: [{name: origin, plugins: {AlwaysPullImages: {}}}]"))
        .isNotEqualTo(revision);
    assertThat(
            revisionOf(
                "{enforcement: Warn, bundles: [{name: origin, plugins: {AlwaysPullImages: {}, IngressAdmission: {}}}]}"))
        .isNotEqualTo(revision);
  }

  @Test
  void aSetKnowsTheParameterKindsThatItDeliversAndThoseThatItOnceDid() {
    var set =
        set(
            "manifests: ["
                + POLICY
                + ", {apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: a}}]");
    set.setStatus(
        new PolicyStatus(
            1L,
            null,
            null,
            null,
            null,
            null,
            List.of(new PolicyStatus.TypeName("example.com/v1", "Palette")),
            null));

    assertThat(PolicySets.kindOf(set).parameterKinds())
        .extracting(ResourceKind::kind)
        .containsExactlyInAnyOrder("ConfigMap", "Palette");
  }

  private static String revisionOf(String spec) {
    return SetContent.of(set(spec)).revision();
  }

  private static AdmissionPolicySetResource set(String spec) {
    var set = new AdmissionPolicySetResource();
    set.getMetadata().setName("set");
    set.getMetadata().setNamespace("fleet");
    try {
      set.setSpec(new YAMLMapper().readValue(spec, AdmissionPolicySetSpec.class));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return set;
  }
}
