package dev.fleetwarden.domain.rbac;

import static dev.fleetwarden.domain.rbac.Worlds.ANN;
import static dev.fleetwarden.domain.rbac.Worlds.NOW;
import static dev.fleetwarden.domain.rbac.Worlds.US;
import static dev.fleetwarden.domain.rbac.Worlds.granting;
import static dev.fleetwarden.domain.rbac.Worlds.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.Marks;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.ownership.KnownPolicies;
import dev.fleetwarden.domain.delivery.ownership.Ownership;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.label.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandMadeRbacTest {
  private static final RoleRef DEV = new RoleRef(true, "dev");

  @ParameterizedTest
  @CsvSource({"2100, 10, 2", "30, 100000, 4", "30, 10, 1"})
  void severalCatalogsAdoptAllAndNeverWantOneRole(int namespaces, int bytes, int expected) {
    var member = tenants(namespaces);
    var before = Worlds.objectsOf(member).stream().map(LiveObject::content).toList();

    var catalogs = found(member).builder().catalogs(_ -> bytes, _ -> bytes);

    assertThat(catalogs).hasSize(expected);
    for (int i = 0; i < catalogs.size(); i++) {
      var owner = new PolicyId(US.kind(), US.fleet(), "imported-" + i);
      var plan =
          catalogs
              .get(i)
              .plan(
                  new Ownership(owner, Marks.FLEETWARDEN, true, KnownPolicies.UNKNOWN),
                  member,
                  NOW);
      assertThat(plan.findings()).isEmpty();
      member = member.after(plan.writes());
    }
    assertThat(Worlds.objectsOf(member)).map(LiveObject::content).isEqualTo(before);
    assertThat(found(member).leftOut()).hasSize(3 * namespaces);
    assertThat(found(member).builder().bindings()).isEmpty();
  }

  @Test
  void whatAControllerOwnsIsLeftOut() {
    var owned = new Metadata(Labels.NONE, Map.of(), true, false);
    var member =
        Worlds.member(
            Worlds.clusterRole("theirs", owned, "get"),
            Worlds.clusterBinding("theirs", owned, "theirs", ANN),
            Worlds.clusterBinding("mine", Metadata.NONE, "theirs", ANN));

    var found = found(member);

    assertThat(found.builder().bindings()).containsExactly(granting("mine", "theirs", ANN));
    assertThat(found.leftOut().values()).hasSize(2).allMatch(why -> why.contains("controller"));
  }

  @ParameterizedTest
  @CsvSource({
    "cattle.io/creator, norman, Rancher", "authz.cluster.cattle.io/rtb-owner-updated, p-1, Rancher",
    "objectset.rio.cattle.io/hash, 1, Rancher", "rbac-manager, reactiveops, rbac-manager",
    "meta.helm.sh/release-name, shop, Helm", "app.kubernetes.io/managed-by, pulumi, pulumi",
    "kustomize.toolkit.fluxcd.io/name, apps, Flux", "argocd.argoproj.io/tracking-id, x, Argo CD",
    "karmada.io/managed, true, Karmada", "projectsveltos.io/reference-kind, ConfigMap, Sveltos",
    "projectcapsule.dev/tenant, shop, Capsule",
        "clusternet.io/created-by, clusternet-hub, Clusternet",
    "generate.kyverno.io/policy-name, p, Kyverno", "capsule.clastix.io/tenant, shop, Capsule"
  })
  void importAndAdoptBothLeaveWhatAnotherManagerKeeps(String key, String value, String manager) {
    var theirs = Worlds.clusterBinding("admins", Metadata.NONE.withLabel(key, value), "view", ANN);
    var member = Worlds.member(Worlds.clusterRole("view", Metadata.NONE, "get"), theirs);

    var adoption =
        Worlds.catalog(granting("admins", "view", ANN))
            .plan(new Ownership(US, Marks.FLEETWARDEN, true, KnownPolicies.UNKNOWN), member, NOW);

    assertThat(found(member).leftOut().get(theirs.key())).contains("managed by " + manager, key);
    assertThat(adoption.steps()).isEmpty();
    assertThat(adoption.findings())
        .singleElement()
        .satisfies(
            found -> {
              assertThat(found.failure().reason()).isEqualTo(Failure.Reason.CONFLICT);
              assertThat(found.failure().message()).contains("managed by " + manager, key);
            });
  }

  @Test
  void aRoleWithAnEmptyResourceNameIsLeftOut() {
    var key = ObjectKey.of(RbacKinds.CLUSTER_ROLE, "odd");
    var rule = new Rule(List.of("list"), List.of(""), List.of("pods"), List.of(""), List.of());

    var found =
        found(Worlds.member(object(key, Metadata.NONE, RoleContent.allowing(List.of(rule)))));

    assertThat(found.leftOut().get(key)).contains("resourceNames is empty");
  }

  @Test
  void anImportedRoleComesBackTheSame() {
    var marks =
        Metadata.NONE
            .withLabel("rbac.authorization.k8s.io/aggregate-to-edit", "true")
            .withLabel("rbac.open-cluster-management.io/aggregate-to-admin", "true")
            .withAnnotation("note", "by hand");
    var gathering =
        new RoleContent(Worlds.onPods("get"), List.of(LabelSelector.matching("feeds", "true")));
    var member =
        Worlds.member(
            Worlds.clusterRole("widgets", marks, "get"),
            object(ObjectKey.of(RbacKinds.CLUSTER_ROLE, "gatherer"), Metadata.NONE, gathering));

    var catalog = found(member).builder().catalogs(_ -> 1, _ -> 1).getFirst();
    var anew = Worlds.objectsOf(Worlds.delivered(catalog, Worlds.member()));

    assertThat(anew)
        .map(live -> Marks.FLEETWARDEN.strip(live.metadata()))
        .containsExactly(Metadata.NONE, marks);
    assertThat(RoleContent.of(anew.getFirst()).aggregation()).isEqualTo(gathering.aggregation());
    assertThat(RoleContent.of(anew.getLast()).rules()).isEqualTo(Worlds.onPods("get"));
  }

  @ParameterizedTest
  @CsvSource({"argocd-controller", "argocd-application-controller"})
  void anInstanceLabelThatArgoCdWroteKeepsAdoptAndImportOffUntilItIsRemoved(String writer) {
    var labels = new Labels(Map.of(Metadata.INSTANCE, "shop"));
    var tracked = new Metadata(labels, Map.of(), false, false, Set.of("kubectl", writer));
    var role = Worlds.clusterRole("shop", tracked, "get");
    var released = Worlds.clusterRole("shop", tracked.withoutLabel(Metadata.INSTANCE), "get");
    var adopting = new Ownership(US, Marks.FLEETWARDEN, true, KnownPolicies.UNKNOWN);

    assertThat(found(Worlds.member(role)).builder().roles()).isEmpty();
    assertThat(adopting.objection(role).orElseThrow()).contains("Argo CD", Metadata.INSTANCE);
    assertThat(adopting.objection(released)).isEmpty();
  }

  @Test
  void aSecondImportKeepsWhatTheCatalogThatItReplacesHolds() {
    var member =
        Worlds.member(
            Worlds.clusterRole("first", Worlds.markedBy(US), "get"),
            Worlds.clusterRole("new", Metadata.NONE, "get"),
            Worlds.clusterRole("shared", Worlds.markedBy(Worlds.SIBLING), "get"));

    var roles = HandMadeRbac.in(member, List.of(), US::equals).builder().roles();

    assertThat(roles).map(Role::name).containsExactly("first", "new");
    assertThat(roles).map(Role::metadata).containsOnly(Metadata.NONE);
  }

  @Test
  void anInstanceLabelAloneProvesNoOwner() {
    var labelled = Metadata.NONE.withLabel("app.kubernetes.io/instance", "shop");
    var member = Worlds.member(Worlds.clusterRole("shop", labelled, "get"));

    var found = found(member);

    assertThat(found.builder().roles()).map(Role::metadata).containsExactly(labelled);
    var adopting = new Ownership(US, Marks.FLEETWARDEN, true, KnownPolicies.UNKNOWN);
    assertThat(
            found
                .builder()
                .catalogs(_ -> 1, _ -> 1)
                .getFirst()
                .plan(adopting, member, NOW)
                .findings())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"argo-cd, synced", "HELM, chart", "clusterrole/chart, chart", "k0rdent, theirs"})
  void whatIsIncludedComesWithoutItsManagersMarks(String word, String name) {
    var own = Metadata.NONE.withLabel("team", "shop");
    var member =
        Worlds.member(
            Worlds.clusterRole(
                "synced", own.withAnnotation("argocd.argoproj.io/tracking-id", "a"), "get"),
            Worlds.clusterRole(
                "chart", own.withLabel("helm.sh/chart", "a").withLabel("heritage", "Helm"), "get"),
            Worlds.clusterRole(
                "theirs", own.withLabel("k0rdent.mirantis.com/managed-by", "a"), "get"),
            Worlds.clusterRole("system:node", Metadata.NONE, "get"));
    var asked = new HandMadeRbac.Inclusion(word);
    var mistyped = new HandMadeRbac.Inclusion("hlem");

    var found = HandMadeRbac.in(member, List.of(asked, mistyped), _ -> false);

    assertThat(found.builder().roles())
        .map(role -> Map.entry(role.name(), role.metadata()))
        .containsExactly(Map.entry(name, own));
    assertThat(found.leftOut()).hasSize(2);
    assertThat(found.builtIn()).map(ObjectKey::name).containsExactly("system:node");
    assertThat(found.unadoptable()).hasSize(word.equals("k0rdent") ? 0 : 1);
    assertThat(List.of(asked, mistyped)).map(found::foundAnyFor).containsExactly(true, false);
  }

  @Test
  void equalBindingsWhoseSelectorsMeetAreNoConflict() {
    var builder = new CatalogBuilder();
    for (var label : List.of("team", "tier")) {
      var scope = Scope.of(null, LabelSelector.matching(label, "a"));
      builder.add(
          new Binding(
              "b",
              RoleRef.clusterRole("view"),
              Optional.empty(),
              List.of(ANN),
              scope,
              Window.ALWAYS));
    }
    var member =
        Worlds.member(
            Worlds.clusterRole("view", Metadata.NONE, "get"),
            Worlds.namespace("both", Labels.of("team", "a").with("tier", "a")),
            Worlds.namespace("one", Labels.of("tier", "a")));

    var plan = builder.catalogs(_ -> 1, _ -> 1).getFirst().plan(Ownership.of(US), member, NOW);

    assertThat(plan.findings()).isEmpty();
    assertThat(plan.steps()).map(step -> step.key().namespace()).containsExactly("both", "one");
  }

  private static HandMadeRbac found(Snapshot member) {
    return HandMadeRbac.in(member, List.of(), _ -> false);
  }

  /** Each namespace has one Role, bound under a name that all share and under one of its own. */
  private static Snapshot tenants(int count) {
    var objects = new ArrayList<LiveObject>();
    for (int i = 0; i < count; i++) {
      var namespace = "n" + i;
      objects.add(Worlds.namespace(namespace, Labels.NONE));
      objects.add(
          object(
              DEV.keyFrom(namespace), Metadata.NONE, RoleContent.allowing(Worlds.onPods("get"))));
      for (var name : List.of("ci", "team-" + i)) {
        objects.add(
            object(
                new ObjectKey(RbacKinds.ROLE_BINDING, namespace, name),
                Metadata.NONE,
                new BindingContent(DEV, List.of(ANN))));
      }
    }
    return Worlds.member(objects);
  }
}
