package dev.fleetwarden.bootstrap.review;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.review.RandomRbac.Act;
import dev.fleetwarden.bootstrap.review.RandomRbac.Person;
import dev.fleetwarden.kubeclient.config.Kubeconfigs;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** {@code who-can}, {@code access} and {@code import}, against a real server's own authorizer. */
class AccessAgreementTest {
  private static final String KEPT_BY_OTHERS =
      """
      {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "%s", "metadata": {"name": "%s", %s},
       "roleRef": {"kind": "ClusterRole", "name": "role-3"}, "subjects": [{"kind": "User", "name": "last"}]}
      """;

  private static TestCluster cluster;
  private static String files;
  private static List<Act> acts;
  private static Map<Case, Boolean> truth;

  private record Case(Person person, Act act) {}

  @BeforeAll
  static void makeRbacByHand() {
    cluster = TestClusters.builder("by-hand").controllerManager().start();
    var random = new RandomRbac(5);
    files = random.objects();
    cluster.kubectlWithInput(files, "apply", "--server-side", "-f", "-").orThrow();
    cluster.apply(
        KEPT_BY_OTHERS.formatted(
                "ClusterRoleBinding",
                "chart",
                "\"labels\": {\"app.kubernetes.io/managed-by\": \"Helm\"}")
            + "---\n"
            + KEPT_BY_OTHERS.formatted(
                "ClusterRoleBinding",
                "synced",
                "\"annotations\": {\"argocd.argoproj.io/tracking-id\": \"a\"}")
            + "---\n"
            + KEPT_BY_OTHERS.formatted(
                "ClusterRoleBinding",
                "pulled",
                "\"labels\": {\"kustomize.toolkit.fluxcd.io/name\": \"a\"}"));
    // Before 3.0, Argo CD leaves only a label that people write too.
    for (var writer : Map.of("tracked", "argocd-controller", "labelled", "kubectl").entrySet()) {
      var binding =
          KEPT_BY_OTHERS.formatted(
              "ClusterRoleBinding",
              writer.getKey(),
              "\"labels\": {\"app.kubernetes.io/instance\": \"of-%s\"}".formatted(writer.getKey()));
      cluster
          .kubectlWithInput(binding, "apply", "--field-manager=" + writer.getValue(), "-f", "-")
          .orThrow();
    }
    // The server learns of these last, so it then knows the rest.
    eventually(
        () ->
            assertThat(List.of("role-12", "view", "edit"))
                .allMatch(
                    role ->
                        !cluster
                            .client()
                            .rbac()
                            .clusterRoles()
                            .withName(role)
                            .get()
                            .getRules()
                            .isEmpty()));
    cluster
        .kubectl("create", "clusterrolebinding", "last", "--clusterrole=edit", "--user=last")
        .orThrow();
    eventually(
        () ->
            assertThat(List.of("list", "deletecollection"))
                .allMatch(verb -> cluster.allowed("last", List.of(), verb, "services", "red")));
    acts = Stream.generate(random::act).distinct().limit(60).toList();
    truth = review(cluster);
    assertThat(truth).hasSize(1200);
    assertThat(truth.values().stream().filter(allowed -> allowed).count()).isBetween(200L, 1000L);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void whoCanNamesExactlyThoseWhomTheServerAllows() {
    var direct = new Direct(cluster);
    for (var act : acts) {
      var arguments = new ArrayList<>(List.of("who-can", act.verb(), act.typed()));
      arguments.addAll(act.name().isEmpty() ? List.of() : List.of(act.name()));
      arguments.addAll(
          act.namespace().isEmpty()
              ? List.of("-o=json")
              : List.of("-o=json", "--in", act.namespace()));
      var items = Direct.json(direct.ask(arguments.toArray(String[]::new)).orThrow()).path("items");
      // Asked of no one object, it also lists those who may reach only some, and says which.
      var holders =
          items
              .valueStream()
              .filter(
                  item ->
                      !act.name().isEmpty()
                          || item.path("rules")
                              .valueStream()
                              .anyMatch(rule -> !rule.has("resourceNames")))
              .map(item -> item.path("subject"))
              .toList();
      for (var person : RandomRbac.people()) {
        assertThat(holders.stream().anyMatch(person::isNamedBy))
            .as("%s, %s", person, act)
            .isEqualTo(truth.get(new Case(person, act)));
      }
    }
  }

  @Test
  void accessListsExactlyWhatTheServerAllows() {
    var direct = new Direct(cluster);
    for (var person : RandomRbac.people()) {
      var arguments =
          Stream.concat(
              Stream.of("access", person.user(), "-o=json"),
              person.given().stream().map(group -> "--group=" + group));
      var items = Direct.json(direct.ask(arguments.toArray(String[]::new)).orThrow()).path("items");
      for (var act : acts) {
        boolean listed =
            items
                .valueStream()
                .filter(
                    item ->
                        item.at("/binding/namespace")
                            .asText(act.namespace())
                            .equals(act.namespace()))
                .flatMap(item -> item.path("rules").valueStream())
                .anyMatch(rule -> reads(rule, act));
        assertThat(listed).as("%s, %s", person, act).isEqualTo(truth.get(new Case(person, act)));
      }
    }
  }

  @Test
  void importThenApplyChangesNoAnswer() {
    var direct = new Direct(cluster);
    var imported = TestCli.run(direct.environment, "", "import");
    var catalog = imported.orThrow();
    assertThat(catalog)
        .contains(
            "adopt: true",
            "deletionPolicy: Orphan",
            "fleetwarden.dev/member: by-hand",
            "role: role-",
            "aggregationRule:",
            "app.kubernetes.io/instance: of-labelled")
        .doesNotContain("chart", "synced", "pulled", "tracked");
    assertThat(imported.err())
        .contains(
            "ClusterRoleBinding/chart: managed by Helm",
            "ClusterRoleBinding/synced: managed by Argo CD",
            "ClusterRoleBinding/tracked: managed by Argo CD",
            "ClusterRoleBinding/pulled: managed by Flux",
            "objects of Kubernetes' own.")
        .doesNotContain("cluster-admin", "system:");
    var included = TestCli.run(direct.environment, "", "import", "--include=helm,argocd");
    assertThat(included.orThrow())
        .contains("chart", "synced", "tracked")
        .doesNotContain("pulled", "argoproj", "of-tracked");
    assertThat(included.err()).contains("ClusterRoleBinding/chart is imported without");

    var plan = Direct.json(direct.with(catalog, "plan", "-o=json").orThrow());
    direct.with(catalog, "apply").orThrow();

    assertThat(plan.path("access")).isEmpty();
    assertThat(plan.at("/writes/by-hand").findValuesAsText("verb"))
        .hasSizeGreaterThan(40)
        .containsOnly("update");
    assertThat(review(cluster)).isEqualTo(truth);
    assertThat(TestCli.run(direct.environment, "", "import").orThrow()).isEqualTo(catalog);
    var all =
        cluster
            .kubectl("get", "roles,rolebindings,clusterroles,clusterrolebindings", "-A", "-o=json")
            .orThrow();
    assertThat(Direct.json(all).path("items"))
        .allSatisfy(
            item -> {
              var metadata = item.path("metadata");
              var key =
                  item.path("kind").asText()
                      + "/"
                      + (metadata.has("namespace") ? metadata.path("namespace").asText() + "/" : "")
                      + metadata.path("name").asText();
              boolean builtIn =
                  metadata.path("labels").has("kubernetes.io/bootstrapping")
                      || metadata.path("name").asText().startsWith("system:");
              assertThat(builtIn || imported.err().contains("Left out " + key + ": "))
                  .as(key)
                  .isNotEqualTo(metadata.path("annotations").has("fleetwarden.dev/owner"));
            });
  }

  @Test
  void theSameFilesImportedAndAppliedToAnotherClusterGiveTheSameAnswers() {
    try (var other = TestClusters.builder("by-import").controllerManager().start()) {
      RandomRbac.NAMESPACES.forEach(name -> other.kubectl("create", "namespace", name).orThrow());
      var imported = TestCli.run(Map.of(), files, "import", "-f", "-", "--member=by-import");

      var applied = new Direct(other).with(imported.orThrow(), "apply");

      // Some of the bindings name a role that nobody has, and so grant nothing on either cluster.
      assertThat(imported.err()).contains("are granted and are not in the files");
      assertThat(applied.out()).contains("RoleNotFound").doesNotContain("Conflict", "Rejected");
      // The controller manager has yet to fill in the aggregated roles.
      await()
          .atMost(Duration.ofMinutes(3))
          .pollInterval(Duration.ofSeconds(2))
          .untilAsserted(() -> assertThat(review(other)).isEqualTo(truth));
    }
  }

  /** A rule as Kubernetes' documentation has a person read it. */
  private static boolean reads(JsonNode rule, Act act) {
    if (!lists(rule, "verbs", act.verb(), "*")) {
      return false;
    }
    if (act.isPath()) {
      return rule.path("nonResourceURLs")
          .valueStream()
          .map(JsonNode::asText)
          .anyMatch(url -> act.typed().matches(url.replace("*", ".*")));
    }
    var part = act.subresource().isEmpty() ? "" : "/" + act.subresource();
    return lists(rule, "apiGroups", act.group(), "*")
        && lists(rule, "resources", act.resource() + part, "*" + part, "*")
        && (!rule.has("resourceNames") || lists(rule, "resourceNames", act.name()));
  }

  private static boolean lists(JsonNode rule, String field, String... any) {
    return rule.path(field).valueStream().map(JsonNode::asText).anyMatch(List.of(any)::contains);
  }

  private static Map<Case, Boolean> review(TestCluster server) {
    var kubeconfig = server.kubeconfig(TestCluster.TESTER, "system:masters").getBytes(UTF_8);
    try (var connection = KubeConnection.open(Kubeconfigs.untrusted(kubeconfig, null))) {
      return RandomRbac.people().stream()
          .flatMap(person -> acts.stream().map(act -> new Case(person, act)))
          .gather(
              Gatherers.mapConcurrent(
                  8, each -> Map.entry(each, allowed(connection, each.person(), each.act()))))
          .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
  }

  private static boolean allowed(KubeConnection connection, Person person, Act act) {
    var review = Json.object();
    var spec = review.putObject("spec").put("user", person.user());
    person.all().forEach(spec.putArray("groups")::add);
    if (act.isPath()) {
      spec.putObject("nonResourceAttributes").put("verb", act.verb()).put("path", act.typed());
    } else {
      spec.putObject("resourceAttributes")
          .put("verb", act.verb())
          .put("group", act.group())
          .put("resource", act.resource())
          .put("subresource", act.subresource())
          .put("name", act.name())
          .put("namespace", act.namespace());
    }
    var path = List.of("apis", "authorization.k8s.io", "v1", "subjectaccessreviews");
    return connection.send(ApiRequest.post(path, review)).at("/status/allowed").asBoolean();
  }
}
