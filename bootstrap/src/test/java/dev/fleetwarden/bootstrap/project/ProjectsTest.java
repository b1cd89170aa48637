package dev.fleetwarden.bootstrap.project;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.api.project.ProjectResource;
import dev.fleetwarden.bootstrap.Backups;
import dev.fleetwarden.bootstrap.LogCapture;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.access.PublicEndpoint;
import dev.fleetwarden.bootstrap.access.Workstation;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeserver.Ports;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.Concurrently;
import dev.fleetwarden.testkit.ConnectProxy;
import dev.fleetwarden.testkit.Programs;
import dev.fleetwarden.testkit.Relay;
import dev.fleetwarden.testkit.SharedData;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Declared and requested projects, with the real oc and kubectl, a real hub and two members. */
class ProjectsTest {
  private static final String ANN = TestCluster.uniqueName("ann");
  private static final String BOB = TestCluster.uniqueName("bob");
  private static final String CY = TestCluster.uniqueName("cy");
  private static final String DEE = TestCluster.uniqueName("dee");
  private static final String OUTSIDER = TestCluster.uniqueName("outsider");
  private static final List<String> REQUESTS =
      List.of("apis", "project.openshift.io", "v1", "projectrequests");
  private static final String TEMPLATE =
      """
      kind: ProjectTemplate
      metadata: {name: TEMPLATE}
      spec:
        labels: {tenant: "${PROJECT_NAME}"}
        parameters:
        - {name: PASSWORD, generate: expression, from: "[a-z]{30}"}
        objects:
        - {apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: "${PASSWORD}"}}
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: about}, data: {text: "${{PROJECT_DESCRIPTION}}"}}
        - apiVersion: v1
          kind: LimitRange
          metadata: {name: defaults}
          spec: {limits: [{type: Container, default: {cpu: 0.5}}]}
      """;

  @TempDir private static Path files;
  @AutoClose private static TestFleet fleet;
  @AutoClose private static ConnectProxy proxy;
  @AutoClose private static Relay toTwo;
  private static TestCluster one;
  private static TestCluster two;
  private static LoopbackSite site;

  private final Path home;
  private final Workstation workstation;

  ProjectsTest(@TempDir Path home) {
    this.home = home;
    workstation = new Workstation(home, proxy);
  }

  @BeforeAll
  static void start() {
    TestClusters.startHubAndMembers(2);
    one = TestClusters.member(1);
    two = TestClusters.member(2);
    toTwo = Relay.to(two);
    fleet =
        TestFleet.on(
            TestClusters.hub(),
            "--system-namespace=" + TestCluster.uniqueName("system"),
            "--member-domain=members.test");
    site =
        LoopbackSite.create(
            files,
            Ports.take(),
            List.of(ANN, BOB, CY, DEE, OUTSIDER),
            "*." + fleet.name() + ".members.test");
    proxy = new ConnectProxy(site.port());
    site.flags().forEach(fleet::addFlag);
    fleet.startOperator();
    fleet.enrol("one", one, "open=yes");
    fleet.patch("MemberCluster", "one", "spec: {gateway: true}");
    fleet.enrol("two", toTwo.kubeconfig());
    fleet.apply(
        TEMPLATE.replace("TEMPLATE", "standard")
            + """
        ---
        kind: UserGroup
        metadata: {name: developers}
        spec: {users: [%s, %s, %s, %s]}
        ---
        kind: ProjectPolicy
        metadata: {name: tenants}
        spec:
          clusterSelector: {matchLabels: {open: "yes"}}
          namespaceSelector: {matchLabels: {fleetwarden.dev/fleet: %s}}
          securityAllocation: {uidRange: 7000000-7999999/100, mcsRange: "s7:/2"}
          selfService: {requesters: [{kind: Group, name: developers}], maxProjects: 3, template: standard, message: "Ask in #platform."}
        """
                .formatted(ANN, BOB, CY, DEE, fleet.name()));
    fleet.awaitReason("MemberCluster", "one", "Connected");
    fleet.awaitReason("MemberCluster", "two", "Connected");
    fleet.awaitReason("UserGroup", "developers", "Active");
    fleet.awaitReason("ProjectTemplate", "standard", "Valid");
    fleet.awaitReason("ProjectPolicy", "tenants", "Synced");
  }

  @Test
  void aTenantMakesWatchesDescribesAndDeletesAProjectWithOc() throws IOException {
    var name = TestCluster.uniqueName("shop");
    assertThat(login(ANN)).contains("oc new-project");
    var log = home.resolve("watch");
    var watching =
        new ProcessBuilder(
                Programs.require("oc").toString(), "get", "projects", "-w", "--output-watch-events")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    watching.environment().clear();
    watching.environment().putAll(workstation.environment());
    var watch = watching.start();
    var audit = new LogCapture();
    try {
      assertThat(
              oc(
                      "new-project",
                      name,
                      "--display-name=The ${PASSWORD} shop",
                      "--description={\"a\": 1}")
                  .orThrow())
          .contains("Now using project");
      assertThat(audit.close())
          .contains(
              "project requested [by=\"%s\", project=\"Project/%s/%s\"]"
                  .formatted(ANN, fleet.name(), name));
      // No wait: the answer says that all of this is there.
      var namespace = one.client().namespaces().withName(name).get().getMetadata();
      assertThat(namespace.getLabels()).containsEntry("tenant", name);
      assertThat(namespace.getAnnotations())
          .containsEntry("openshift.io/requester", ANN)
          .containsEntry("openshift.io/display-name", "The ${PASSWORD} shop")
          .containsKey("openshift.io/sa.scc.uid-range");
      assertThat(one.client().configMaps().inNamespace(name).withName("about").get().getData())
          .containsEntry("text", "{\"a\": 1}");
      eventually(() -> assertThat(one.allowed(ANN, List.of(), "create", "pods", name)).isTrue());
      assertThat(oc("describe", "project", name).orThrow())
          .contains("The ${PASSWORD} shop", "Active", "500m")
          .doesNotContain("years");
      assertThat(workstation.run("kubectl", "get", "projects").orThrow())
          .containsPattern("NAME +DISPLAY NAME +STATUS")
          .contains(name);
      eventually(
          () -> assertThat(Files.readString(log)).containsPattern("ADDED +" + name + " +The"));

      assertThat(oc("new-project", name).err()).contains("AlreadyExists", "Ask in #platform.");
      assertThat(oc("new-project", "kube-mine").err())
          .contains("Forbidden", "reserved", "Ask in #platform.");
      assertThat(oc("new-project", "Not_A_Name").err()).contains("is invalid", "lower-case");
      assertThat(status(BOB, ApiRequest.delete(project(name)))).isEqualTo(403);
      oc("delete", "project", name, "--dry-run=server").orThrow();
      assertThat(fleet.get("Project", name).path("metadata").has("deletionTimestamp")).isFalse();

      assertThat(oc("delete", "project", name).orThrow()).contains("deleted");
      eventually(() -> assertThat(Files.readString(log)).containsPattern("DELETED +" + name));
    } finally {
      watch.destroy();
    }
    fleet.awaitGone("Project", name);
    assertThat(one.client().namespaces().withName(name).get()).isNull();
    assertThat(
            fleet
                .hub()
                .client()
                .secrets()
                .inNamespace(fleet.name())
                .withName("fleetwarden-project." + name)
                .get())
        .isNull();
  }

  @Test
  void aRefusalCarriesThePolicysMessageAndNoNameBringsRightsWithIt() {
    login(OUTSIDER);
    assertThat(oc("new-project", "mine").err())
        .contains("You may not request a new project", "Ask in #platform.");

    var elsewhere = two.newNamespace("elsewhere");
    var bound = TestCluster.uniqueName("bound");
    var listed = TestCluster.uniqueName("listed");
    two.kubectl(
            "create",
            "rolebinding",
            bound,
            "-n",
            elsewhere,
            "--clusterrole=view",
            "--serviceaccount=" + bound + ":robot")
        .orThrow();
    fleet.apply(
        """
        kind: RBACCatalog
        metadata: {name: future}
        spec:
          clusterSelector: {matchLabels: {env: none}}
          bindings: [{name: future, clusterRole: view, clusterWide: true, subjects: [{kind: ServiceAccount, name: robot, namespace: %s}]}]
        """
            .formatted(listed));
    // As dry runs, so that one which comes before the hub has heard makes nothing.
    eventually(
        () ->
            assertThat(
                    Stream.of(elsewhere, bound, listed, "free")
                        .map(name -> status(ANN, request(name).with("dryRun", "All"))))
                .containsExactly(409, 403, 403, 201));
    assertThat(fleet.get("Project", "free").isMissingNode()).isTrue();
  }

  @Test
  void parallelRequestsKeepToTheLimitAndOneNameGoesToOnePerson() {
    var prefix = TestCluster.uniqueName("rush");
    var statuses = new ConcurrentLinkedQueue<Integer>();
    try (var bob = connect(BOB)) {
      Concurrently.forEach(
          20,
          IntStream.range(0, 20).boxed().toList(),
          i -> statuses.add(status(bob, request(prefix + "-" + i))));
    }
    assertThat(statuses).filteredOn(code -> code != 403).hasSize(3);
    assertThat(requestedBy(BOB)).hasSize(3);

    var wanted = TestCluster.uniqueName("wanted");
    var answers = new ConcurrentHashMap<String, Integer>();
    Concurrently.forEach(
        2, List.of(CY, DEE), user -> answers.put(user, status(user, request(wanted))));
    var winner = fleet.get("Project", wanted).at("/spec/selfService/requester").asText();
    assertThat(answers).containsEntry(winner.equals(CY) ? DEE : CY, 409);
    fleet.awaitReason("Project", wanted, "Synced");
    assertThat(admins(one, wanted)).containsExactly(winner);

    // A requested project follows its policy's members, and waits while those are suspended.
    fleet.patch(
        "ProjectPolicy",
        "tenants",
        "spec: {suspend: true, clusterSelector: {matchExpressions: [{key: closed, operator: DoesNotExist}]}}");
    fleet.awaitReason("Project", wanted, "Suspended");
    fleet.patch("ProjectPolicy", "tenants", "spec: {suspend: null}");
    fleet.awaitReason("Project", wanted, "Synced");
    eventually(
        () ->
            assertThat(
                    fleet
                        .get("Project", wanted)
                        .at("/spec/clusterSelector/matchExpressions/0/key")
                        .asText())
                .isEqualTo("closed"));
  }

  @Test
  void ocProcessGivesWhatItGivesLocally() throws IOException {
    login(OUTSIDER);
    var templates = new ArrayList<Path>();
    try (var shared = Files.list(SharedData.path("openshift/templates"))) {
      shared.sorted().forEach(templates::add);
    }
    for (long seed : new long[] {1, 4096, 77_777}) {
      templates.add(
          Files.writeString(home.resolve(seed + ".json"), RandomTemplates.draw(seed).toString()));
    }
    assertThat(templates).hasSizeGreaterThan(5);
    for (var file : templates) {
      var arguments = new ArrayList<>(List.of("process", "-f", file.toString(), "-l", "added=yes"));
      Json.MAPPER
          .readTree(file.toFile())
          .path("parameters")
          .valueStream()
          .filter(parameter -> parameter.has("generate"))
          .forEach(
              parameter -> arguments.add("--param=" + parameter.path("name").asText() + "=given"));
      var ours = oc(arguments.toArray(String[]::new)).orThrow();
      arguments.add("--local");
      assertThat(ours)
          .as(file.toString())
          .contains("\"added\": \"yes\"")
          .isEqualTo(oc(arguments.toArray(String[]::new)).orThrow());
    }
    var redis = SharedData.path("openshift/templates/redis-ephemeral.json").toString();
    assertThat(oc("process", "-f", redis).orThrow())
        .containsPattern("\"database-password\": \"[a-zA-Z0-9]{16}\"");
    assertThat(oc("process", "-f", redis, "-p", "MEMORY_LIMIT=").err())
        .contains("MEMORY_LIMIT is required");
  }

  @Test
  void aDeclaredProjectIsKeptAndNothingButItsDeletionTakesItsData() throws IOException {
    var name = two.newNamespace("declared");
    var leaver = TestCluster.uniqueName("leaver");
    var template = TEMPLATE.replace("TEMPLATE", "kept");
    fleet.apply(
        template
            + """
          - apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: data}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}
        ---
        kind: Project
        metadata: {name: %s}
        spec: {clusterSelector: {}, template: kept, deletionPolicy: Delete, admins: [{kind: User, name: %s}, {kind: User, name: %s}]}
        """
                .formatted(name, OUTSIDER, leaver));
    eventually(
        () ->
            assertThat(fleet.awaitReason("Project", name, "Failed").path("failures").toString())
                .contains("two", "Conflict", "spec.adopt"));
    fleet.patch("Project", name, "spec: {adopt: true}");
    fleet.awaitReason("Project", name, "Synced");
    var password = password(one, name);
    assertThat(password).matches("[a-z]{30}").isEqualTo(password(two, name));
    assertThat(status(OUTSIDER, ApiRequest.delete(project(name)))).isEqualTo(403);

    two.kubectl("delete", "limitrange", "defaults", "-n", name).orThrow();
    eventually(
        () ->
            assertThat(two.client().limitRanges().inNamespace(name).withName("defaults").get())
                .isNotNull());
    fleet.apply("{kind: AccessLock, metadata: {name: leaver}, spec: {user: %s}}".formatted(leaver));
    eventually(() -> assertThat(admins(two, name)).containsExactly(OUTSIDER));
    fleet.delete("AccessLock", "leaver");
    fleet.awaitGone("AccessLock", "leaver");
    eventually(() -> assertThat(admins(two, name)).containsExactly(OUTSIDER, leaver));

    var edit =
        Files.writeString(
            home.resolve("edit.yaml"),
            "apiVersion: fleetwarden.dev/v1\n"
                + template
                + """
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: leak}, data: {url: "db://${PASSWORD}"}}
    ---
    apiVersion: fleetwarden.dev/v1
    kind: Project
    metadata: {name: %s-next}
    spec: {clusterSelector: {}, template: kept, admins: [{kind: Group, name: newcomers}]}
    """
                    .formatted(name));
    assertThat(fleet.cli("plan", "-f", edit.toString()).orThrow())
        .contains(
            "create ConfigMap/" + name + "/leak", "create Namespace/" + name + "-next", "newcomers")
        .doesNotContain(password, "db://aaa", "update Secret", "Not compared");

    // A member quotes the value that it refuses.
    fleet.apply(
        template
            + "  - {apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {type: \"${PASSWORD}\"}}\n");
    eventually(
        () ->
            assertThat(fleet.get("Project", name).path("status").toString())
                .contains("Service/" + name + "/bad", "(generated)")
                .doesNotContain(password));
    fleet.apply("{kind: ProjectTemplate, metadata: {name: kept}, spec: {objects: []}}");
    eventually(
        () ->
            assertThat(fleet.awaitReason("Project", name, "Synced").path("warnings").toString())
                .contains("PersistentVolumeClaim/", "Secret/"));
    eventually(
        () -> assertThat(two.client().limitRanges().inNamespace(name).list().getItems()).isEmpty());
    fleet.apply(template);

    toTwo.refuse();
    fleet.patch("Project", name, "spec: {clusterSelector: {matchLabels: {open: \"yes\"}}}");
    fleet.awaitReason("Project", name, "Failed");
    toTwo.heal();
    eventually(() -> assertThat(admins(two, name)).isEmpty());
    fleet.awaitReason("Project", name, "Synced");

    var backups = new Backups(fleet);
    var backup = backups.take();
    backups.lose();
    assertThat(backups.restore(backup).err()).contains("what people may get would change");
    backups.restore(backup, "--yes").orThrow();
    fleet.startOperator();
    fleet.patch(
        "Project",
        name,
        "spec: {adopt: false, clusterSelector: {matchLabels: null, matchExpressions: [{key: closed, operator: DoesNotExist}]}}");
    fleet.awaitReason("Project", name, "Synced");
    fleet.awaitReason("MemberCluster", "one", "Connected");
    assertThat(admins(two, name)).hasSize(2);

    fleet.patch("Project", name, "spec: {deletionPolicy: null}");
    fleet.delete("Project", name);
    fleet.awaitGone("Project", name);
    for (var member : List.of(one, two)) {
      var namespace = member.client().namespaces().withName(name).get();
      assertThat(namespace.isMarkedForDeletion()).isFalse();
      assertThat(namespace.getMetadata().getAnnotations())
          .doesNotContainKey("fleetwarden.dev/owner");
      assertThat(password(member, name)).isEqualTo(password);
      assertThat(
              member
                  .client()
                  .persistentVolumeClaims()
                  .inNamespace(name)
                  .withName("data")
                  .get()
                  .isMarkedForDeletion())
          .isFalse();
    }
  }

  @Test
  void theDeletionOfAFleetsNamespaceDeletesNoProjects() {
    var name = TestCluster.uniqueName("outliving");
    try (var doomed = TestFleet.start()) {
      doomed.enrol("two", two);
      doomed.apply(
          "{kind: Project, metadata: {name: %s}, spec: {clusterSelector: {}, admins: [{kind: Group, name: shop}], deletionPolicy: Delete}}"
              .formatted(name));
      eventually(() -> assertThat(admins(two, name)).containsExactly("shop"));

      doomed.hub().kubectl("delete", "namespace", doomed.name(), "--wait=false").orThrow();
      doomed
          .hub()
          .kubectl(
              "delete",
              "projects.fleetwarden.dev",
              name,
              "-n",
              doomed.name(),
              "--ignore-not-found",
              "--wait=false")
          .orThrow();
      doomed.awaitGone("Project", name);
    }
    assertThat(two.client().namespaces().withName(name).get().isMarkedForDeletion()).isFalse();
    assertThat(admins(two, name)).containsExactly("shop");
  }

  private String login(String user) {
    var address = site.url().withHost("one." + fleet.name() + ".members.test").origin();
    return oc(
            "login",
            address,
            "-u",
            user,
            "-p",
            site.password(),
            "--certificate-authority=" + site.authority())
        .orThrow();
  }

  private Command.Result oc(String... arguments) {
    return workstation.run("oc", arguments);
  }

  private static KubeConnection connect(String user) {
    var endpoint = new PublicEndpoint(site);
    return endpoint.connect(endpoint.token(user), MemberId.of(fleet.name(), "one"));
  }

  private static int status(String user, ApiRequest request) {
    try (var member = connect(user)) {
      return status(member, request);
    }
  }

  /** 201 for any success. */
  private static int status(KubeConnection member, ApiRequest request) {
    try {
      member.send(request);
      return 201;
    } catch (KubernetesClientException e) {
      return e.getCode();
    }
  }

  private static ApiRequest request(String name) {
    return ApiRequest.post(
        REQUESTS, Json.manifest("project.openshift.io/v1", "ProjectRequest", name));
  }

  private static List<String> project(String name) {
    return List.of("apis", "project.openshift.io", "v1", "projects", name);
  }

  private static List<JsonNode> requestedBy(String user) {
    return fleet
        .connection()
        .send(ApiRequest.get(ApiResource.of(ProjectResource.class).collection(fleet.name())))
        .path("items")
        .valueStream()
        .filter(project -> project.at("/spec/selfService/requester").asText().equals(user))
        .toList();
  }

  private static List<String> admins(TestCluster member, String project) {
    return Stream.ofNullable(
            member.client().rbac().roleBindings().inNamespace(project).withName("admin").get())
        .flatMap(binding -> binding.getSubjects().stream())
        .map(subject -> subject.getName())
        .toList();
  }

  private static String password(TestCluster member, String project) {
    return new String(
        Base64.getDecoder()
            .decode(
                member
                    .client()
                    .secrets()
                    .inNamespace(project)
                    .withName("db")
                    .get()
                    .getData()
                    .get("password")),
        UTF_8);
  }
}
