package dev.fleetwarden.bootstrap.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.bootstrap.Manual;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class LeastRightsTest {
  private static final String SET = "AdmissionPolicySet";

  /** The bundle has the operator read CRDs, and the mutating policy has it read the gate. */
  @Test
  void theManualsRoleIsEnoughToDeliverChangeAndRemoveASet() throws IOException {
    var member = TestClusters.member(1);
    var name = TestCluster.uniqueName("narrow");
    member.apply(Manual.memberRoleBefore("Certificates").replace("fleetwarden-member", name));
    member
        .kubectl("create", "clusterrolebinding", name, "--clusterrole", name, "--user", name)
        .orThrow();
    TestFleet.eventually(
        () -> assertThat(member.allowed(name, List.of(), "list", "namespaces", "")).isTrue());
    try (var fleet = TestFleet.start()) {
      fleet.enrol("one", member.kubeconfig(name));
      fleet.awaitReason("MemberCluster", "one", "Connected");

      for (var verb : List.of("CREATE", "UPDATE")) {
        fleet.apply(
            """
            kind: AdmissionPolicySet
            metadata: {name: narrow}
            spec:
              clusterSelector: {}
              bundles: [{name: calico}]
              manifests:
              - apiVersion: admissionregistration.k8s.io/v1
                kind: MutatingAdmissionPolicy
                metadata: {name: %s}
                spec:
                  reinvocationPolicy: Never
                  matchConstraints:
                    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [%s], resources: [absent]}]
                  mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/spec'}]"}}]
            """
                .formatted(name, verb));
        assertThat(fleet.awaitReason(SET, "narrow", "Synced").path("warnings").toString())
            .doesNotContain("/metrics");
      }

      var spec =
          Cases.yaml(
              "bundles: [{name: origin, plugins: {RestrictSubjectBindings: {users: [alice]}}}]");
      var namespace = member.newNamespace("narrow");
      fleet.apply(SetFleet.document("narrow", spec));
      TestFleet.eventually(
          () ->
              assertThat(
                      member
                          .kubectl(
                              "create",
                              "rolebinding",
                              "b",
                              "--clusterrole=view",
                              "--user=bob",
                              "-n",
                              namespace,
                              "--dry-run=server")
                          .err())
                  .contains("restrictsubjectbindings"));
      fleet.apply(
          "{kind: RBACCatalog, metadata: {name: own}, spec: {clusterSelector: {}, bindings: [{name: b, clusterRole: view, subjects: [{kind: User, name: bob}], namespaces: [%s]}]}}"
              .formatted(namespace));
      fleet.awaitReason("RBACCatalog", "own", "Synced");

      // The role has no right to ConfigMaps. Taking the parameter back must be enough.
      var needy = Specs.validating(name, "true");
      needy.withObject("/spec/paramKind").put("apiVersion", "v1").put("kind", "ConfigMap");
      var parameter =
          Cases.yaml("{apiVersion: v1, kind: ConfigMap, metadata: {name: p, namespace: default}}");
      fleet.apply(SetFleet.document("narrow", Specs.of(needy, parameter)));
      assertThat(fleet.awaitReason(SET, "narrow", "Failed").path("failures").toString())
          .contains("Forbidden");
      fleet.apply(SetFleet.document("narrow", Specs.of(Specs.validating(name, "true"))));
      fleet.awaitReason(SET, "narrow", "Synced");

      fleet.delete(SET, "narrow");
      fleet.awaitGone(SET, "narrow");
    }
  }
}
