package dev.fleetwarden.bootstrap.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.hub.runtime.SystemNamespace;
import dev.fleetwarden.kubeclient.config.Kubeconfigs;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeserver.Ports;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The project list against the member's own authorizer, on RBAC drawn from fixed seeds. */
class ProjectListTest {
  private static final String RBAC = "rbac.authorization.k8s.io";
  private static final ApiResource REVIEWS =
      new ApiResource("authorization.k8s.io", "v1", "subjectaccessreviews", false);

  private final String tag = TestCluster.uniqueName("projects");
  private final List<String> users = names("user", 5);
  private final List<String> groups = names("group", 3);
  private final List<String> roles = names("role", 6);
  private final List<String> namespaces = names("ns", 6);

  @Test
  void agreesWithSubjectAccessReviews(@TempDir Path files) {
    TestClusters.startHubAndMembers(1);
    var cluster = TestClusters.member(1);
    var site = LoopbackSite.create(files, Ports.take(), users);
    var endpoint = new PublicEndpoint(site);
    var verdicts = new ArrayList<Boolean>();
    try (var fleet = TestFleet.start(site.flags().toArray(String[]::new));
        var admin =
            KubeConnection.open(
                Kubeconfigs.untrusted(cluster.kubeconfig().getBytes(UTF_8), null))) {
      PublicEndpoint.open(fleet, "one", cluster);
      namespaces.forEach(name -> new SystemNamespace(name).ensure(admin));
      for (int i = 0; i < groups.size(); i++) {
        fleet.apply(
            "{kind: UserGroup, metadata: {name: %s}, spec: {users: %s}}"
                .formatted(groups.get(i), users.subList(i, i + 2)));
      }
      var tokens = users.stream().collect(Collectors.toMap(user -> user, endpoint::token));
      for (int seed = 0; seed < 12; seed++) {
        var made = draw(new Random(seed * 7919L), admin);
        try {
          for (var user : users) {
            try (var member =
                endpoint.connect(tokens.get(user), MemberId.of(fleet.name(), "one"))) {
              var description = "seed " + seed + ", " + user;
              TestFleet.eventually(
                  () ->
                      assertThat(projects(member)).as(description).isEqualTo(allowed(admin, user)));
              var listed = projects(member);
              namespaces.forEach(name -> verdicts.add(listed.contains(name)));
            }
          }
        } finally {
          made.forEach(path -> admin.send(ApiRequest.delete(path)));
        }
      }
    }
    // The draws must exercise both answers.
    assertThat(Collections.frequency(verdicts, true))
        .isBetween(verdicts.size() / 10, verdicts.size() * 9 / 10);
  }

  private List<String> projects(KubeConnection member) {
    return member
        .send(ApiRequest.get(List.of("apis", "project.openshift.io", "v1", "projects")))
        .path("items")
        .valueStream()
        .map(project -> project.at("/metadata/name").asText())
        .filter(namespaces::contains)
        .toList();
  }

  private List<String> allowed(KubeConnection admin, String user) {
    int index = users.indexOf(user);
    var theirs = new ArrayList<>(List.of("system:authenticated"));
    IntStream.of(index - 1, index)
        .filter(i -> i >= 0 && i < groups.size())
        .forEach(i -> theirs.add(groups.get(i)));
    return namespaces.stream()
        .filter(
            name -> {
              var attributes =
                  Map.of("verb", "get", "resource", "namespaces", "name", name, "namespace", name);
              var review =
                  Map.of(
                      "spec",
                      Map.of("user", user, "groups", theirs, "resourceAttributes", attributes));
              return admin
                  .send(ApiRequest.post(REVIEWS.collection(null), review))
                  .at("/status/allowed")
                  .asBoolean();
            })
        .toList();
  }

  /**
   * Creates roles and bindings, some of them of roles that do not exist, and returns their paths.
   */
  private List<List<String>> draw(Random random, KubeConnection admin) {
    var made = new ArrayList<List<String>>();
    BiConsumer<String, ObjectNode> create =
        (plural, object) -> {
          var namespace = object.at("/metadata/namespace").textValue();
          var resource = new ApiResource(RBAC, "v1", plural, namespace != null);
          admin.send(ApiRequest.post(resource.collection(namespace), object));
          made.add(resource.object(namespace, object.at("/metadata/name").asText()));
        };
    for (var role : roles.subList(1, roles.size())) {
      create.accept("clusterroles", object(role, null).putPOJO("rules", rules(random)));
      create.accept(
          "roles", object(role, pick(random, namespaces)).putPOJO("rules", rules(random)));
    }
    for (var name : names("binding", 16)) {
      boolean wide = random.nextInt(8) == 0;
      var binding = object(name, wide ? null : pick(random, namespaces));
      binding
          .putObject("roleRef")
          .put("apiGroup", RBAC)
          .put("name", pick(random, roles))
          .put("kind", wide || random.nextInt(4) > 0 ? "ClusterRole" : "Role");
      var subject = binding.putArray("subjects").addObject();
      switch (random.nextInt(wide ? 9 : 10)) {
        case 0, 1, 2, 3 -> subject.put("kind", "User").put("name", pick(random, users));
        case 4, 5, 6 -> subject.put("kind", "Group").put("name", pick(random, groups));
        case 7 -> subject.put("kind", "Group").put("name", pick(random, users));
        case 8 ->
            subject
                .put("kind", "ServiceAccount")
                .put("name", pick(random, users))
                .put("namespace", "default");
        default -> subject.put("kind", "Group").put("name", "system:authenticated");
      }
      create.accept(wide ? "clusterrolebindings" : "rolebindings", binding);
    }
    return made;
  }

  private List<Map<String, List<String>>> rules(Random random) {
    return Stream.generate(
            () ->
                Map.of(
                    "verbs", List.of(pick(random, List.of("get", "get", "*", "list"))),
                    "apiGroups", List.of(pick(random, List.of("", "", "*", "apps"))),
                    "resources",
                        List.of(
                            pick(
                                random,
                                List.of(
                                    "namespaces",
                                    "namespaces",
                                    "*",
                                    "namespaces/status",
                                    "*/status"))),
                    "resourceNames",
                        random.nextInt(4) == 0
                            ? List.of(pick(random, namespaces), "*")
                            : List.<String>of()))
        .limit(2)
        .toList();
  }

  private static ObjectNode object(String name, String namespace) {
    var object = Json.object();
    object.putObject("metadata").put("name", name).put("namespace", namespace);
    return object;
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private List<String> names(String kind, int count) {
    return IntStream.range(0, count).mapToObj(i -> tag + "-" + kind + i).toList();
  }
}
