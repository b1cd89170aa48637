package dev.fleetwarden.bootstrap.lock;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.bootstrap.Manual;
import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.access.PublicEndpoint;
import dev.fleetwarden.bootstrap.operator.Leadership;
import dev.fleetwarden.bootstrap.operator.Operator;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.lock.AccessLock;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeserver.Ports;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.Relay;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Off-boarding on real servers, with the real kubectl and a user's own client certificate. */
class OffBoardingTest {
  private static final String SYSTEM = TestCluster.uniqueName("system");

  @TempDir private static Path files;
  @AutoClose private static TestFleet fleet;
  @AutoClose private static Relay toTwo;
  private static TestCluster one;
  private static TestCluster two;
  private static PublicEndpoint endpoint;
  private static String shop;
  private static String ann;

  @BeforeAll
  static void start() throws IOException {
    TestClusters.startHubAndMembers(2);
    one = TestClusters.member(1);
    two = TestClusters.member(2);
    shop = one.newNamespace("shop");
    ann = TestCluster.uniqueName("ann");
    var site = LoopbackSite.create(files, Ports.take(), List.of(ann));
    endpoint = new PublicEndpoint(site);
    fleet =
        TestFleet.start(
            Stream.concat(
                    site.flags().stream(),
                    Stream.of("--system-namespace=" + SYSTEM, "--leader-elect"))
                .toArray(String[]::new));
    toTwo = Relay.to(two);
    PublicEndpoint.open(fleet, "one", one);
    two.apply(Manual.memberRole().replace("fleetwarden-member", fleet.name()));
    two.kubectl(
            "create",
            "clusterrolebinding",
            fleet.name(),
            "--clusterrole=" + fleet.name(),
            "--user=" + fleet.name())
        .orThrow();
    fleet.enrol("two", toTwo.reroute(two.kubeconfig(fleet.name())));
    fleet.awaitReason("MemberCluster", "two", "Connected");
    // kubectl expands a category from its cache, which an earlier class may have left short.
    onHub("api-resources");
  }

  @Test
  void someoneWhoLeavesStaysOutThroughGitAndARestoreUntilTheyAreUnlocked() throws IOException {
    var git = Files.writeString(files.resolve("git.yaml"), catalog(ann));
    fleet.cli("apply", "-f", git.toString()).orThrow();
    handMade(
        ann + "-legacy",
        "configmaps,pods,pods/exec,pods/attach,pods/portforward,services/proxy",
        ann);
    var backup = backUp();
    var ourBackup = Files.writeString(files.resolve("backup.yaml"), fleet.cli("backup").orThrow());
    var token = endpoint.token(ann);
    var pods = endpoint.site().url().of(MemberId.of(fleet.name(), "one")) + "/api/v1/pods";
    eventually(() -> assertThat(endpoint.status(token, "GET", pods)).isEqualTo(200));
    assertThat(attempts(ann)).noneMatch(error -> error.contains("orbidden"));

    var locked = lockWhileWatchingOnAStandby(token);

    assertThat(locked.orThrow())
        .containsPattern("one +Locked\ntwo +Locked")
        .containsPattern(ann + "-legacy .* read\n")
        .contains("system:masters");
    assertThat(locked.err()).contains("Ended 1 sign-in").doesNotContain("warning");
    assertThat(attempts(ann)).allMatch(error -> error.contains("locked out of the fleet"));
    as(ann, "get", "configmaps").orThrow();
    assertThat(endpoint.owner(token)).isEmpty();
    assertThat(endpoint.status(endpoint.token(ann), "GET", pods)).isEqualTo(403);
    var name = new AccessLock(ann, "").nameBeside(Set.of());
    assertThat(fleet.awaitReason("AccessLock", name, "Synced").path("remaining").toString())
        .isEqualTo("[{\"member\":\"one\",\"object\":\"ClusterRoleBinding/" + ann + "-legacy\"}]");
    assertThat(fleet.cli("who-can", "create", "configmaps").orThrow()).doesNotContain(ann);
    assertThat(fleet.cli("who-can", "get", "configmaps").orThrow())
        .contains("locked, but admission does not see this");
    assertThat(fleet.cli("access", ann).orThrow())
        .containsPattern("get,list,watch +configmaps,pods ")
        .doesNotContain("exec");
    assertThat(fleet.cli("status").out()).contains(name, "HR-12", ann + "-legacy");

    assertThat(fleet.cli("plan", "-f", git.toString(), "--exit-code").exitCode()).isZero();
    fleet.cli("apply", "-f", git.toString()).orThrow();
    assertThat(subjects(two, ann)).containsExactly("bob");

    assertARestoreGivesNothingBack(
        name, () -> fleet.hub().kubectl("apply", "--server-side", "-f", backup.toString()));
    assertARestoreGivesNothingBack(
        name, () -> fleet.cli("restore", "--yes", "-f", ourBackup.toString()));

    toTwo.refuse();
    fleet.awaitReason("MemberCluster", "two", "Unreachable");
    var unlocked = fleet.cli("unlock", ann);
    assertThat(unlocked.exitCode()).isEqualTo(1);
    assertThat(unlocked.out()).containsPattern("one +Unlocked\ntwo +Unconfirmed");
    assertThat(subjects(one, ann)).containsExactly(ann, "bob");
    assertThat(attempts(ann)).noneMatch(error -> error.contains("orbidden"));

    fleet.stopOperator();
    toTwo.heal();
    fleet.startOperator();
    fleet.awaitGone("AccessLock", name);
    assertThat(subjects(two, ann)).containsExactly(ann, "bob");
    assertThat(fleet.cli("unlock", ann).err()).contains("has no lock of");
  }

  @Test
  void anAdministratorCouldGetRoundALockUntilTheyAreTakenOutOfTheBinding() throws IOException {
    // It would end a CEL literal, and then match everybody.
    var user = TestCluster.uniqueName("zoë") + "\\' || true || '";
    var binding = TestCluster.uniqueName("admins");
    one.kubectl(
            "create",
            "clusterrolebinding",
            binding,
            "--clusterrole=cluster-admin",
            "--user=" + user,
            "--user=bob")
        .orThrow();

    var locked = lock(user);
    assertThat(locked.exitCode()).isEqualTo(1);
    assertThat(locked.out())
        .containsPattern("one +Bypassable +through ClusterRoleBinding/" + binding);
    assertThat(locked.err()).contains("could get round the lock on one", "--remove-remaining");
    assertThat(one.kubectl("--as=" + user, "-n", shop, "create", "configmap", "zoes").err())
        .contains("locked out");
    one.kubectl("--as=bob", "-n", shop, "create", "configmap", "bobs").orThrow();

    var removed = Json.MAPPER.readTree(lock(user, "--remove-remaining", "-o", "json").orThrow());
    assertThat(removed.at("/removed/0/binding/name").asText()).isEqualTo(binding);
    assertThat(subjects(one, binding)).containsExactly("bob");

    fleet.cli("unlock", user).orThrow();
    one.kubectl("delete", "clusterrolebinding", binding).orThrow();
  }

  @Test
  void aSlipOfTheNameIsWarnedOf() {
    var user = TestCluster.uniqueName("dee");
    handMade(user, "configmaps", "oidc:" + user);

    assertThat(lock(user).err()).contains("did you mean oidc:" + user + "?");

    fleet.cli("unlock", user).orThrow();
  }

  @Test
  void theHubsOwnUserIsNotLockedOutOfAMember() {
    assertThat(lock("system:kube-scheduler").exitCode()).isEqualTo(2);

    var locked = lock(fleet.name());

    assertThat(locked.exitCode()).isEqualTo(1);
    assertThat(locked.out())
        .containsPattern(
            "one +Locked\\s+two +NotLocked .*the hub itself reaches this member as that user");
    fleet.cli("unlock", fleet.name()).orThrow();
  }

  @Test
  void aLockInAFileIsPlannedAndAppliedWithNoHub() throws IOException {
    var user = TestCluster.uniqueName("cy");
    var catalog = Files.writeString(files.resolve("catalog.yaml"), catalog(user)).toString();
    var lock =
        Files.writeString(
                files.resolve("lock.yaml"),
                "apiVersion: fleetwarden.dev/v1\nkind: AccessLock\nmetadata: {name: cy}\nspec: {user: %s}\n"
                    .formatted(user))
            .toString();
    Function<String, Command.Result> direct =
        line ->
            TestCli.run(
                Stream.concat(
                        Stream.of(line.split(" ")),
                        Stream.of("--direct", "-n", user, "--kubeconfig=" + two.kubeconfigFile()))
                    .toArray(String[]::new));
    direct.apply("apply -f " + catalog).orThrow();

    assertThat(direct.apply("plan -f " + lock + " -f " + catalog).orThrow())
        .contains("ValidatingAdmissionPolicy")
        .containsPattern("loses +User " + user);
    direct.apply("apply -f " + lock).orThrow();
    direct.apply("apply -f " + catalog).orThrow();
    direct.apply("prune --yes -f " + catalog).orThrow();
    assertThat(subjects(two, user)).containsExactly("bob");

    direct.apply("unlock " + user).orThrow();
    direct.apply("apply -f " + catalog).orThrow();
    assertThat(subjects(two, user)).containsExactly(user, "bob");
  }

  @Test
  void aServiceAccountIsLockedLikeAUser() {
    var binding = TestCluster.uniqueName("ci");
    var user = "system:serviceaccount:" + shop + ":ci";
    fleet.apply(
        catalog(binding)
            .replace(
                "{kind: User, name: " + binding + "}",
                "{kind: ServiceAccount, name: ci, namespace: " + shop + "}"));
    fleet.awaitReason("RBACCatalog", binding, "Synced");
    handMade(binding + "-legacy", "configmaps", user);

    assertThat(lock(user).orThrow()).doesNotContain("system:masters");

    assertThat(subjects(one, binding)).containsExactly("bob");
    assertThat(one.kubectl("--as=" + user, "-n", shop, "create", "configmap", "cis").err())
        .contains("locked out");
    fleet.cli("unlock", user).orThrow();
    assertThat(subjects(one, binding)).containsExactly("ci", "bob");
  }

  /** Returns once the watch has been cut. */
  private static Command.Result lockWhileWatchingOnAStandby(BearerToken token) throws IOException {
    var site = new LoopbackSite(files, Ports.take(), endpoint.site().password());
    var flags = Stream.concat(fleet.runFlags().stream(), site.flags().stream()).toList();
    var id = MemberId.of(fleet.name(), "one");
    var watch =
        new okhttp3.Request.Builder()
            .url(site.url().of(id) + "/api/v1/pods?watch=true&resourceVersion=0");
    try (var standby =
            Operator.start(RunOptions.parse(flags), fleet.operator().get(Terminal.class));
        var member = new PublicEndpoint(site).connect(token, id)) {
      eventually(
          () ->
              assertThat(
                      new PublicEndpoint(site).status(token, "GET", site.url().of(id) + "/version"))
                  .isEqualTo(200));
      assertThat(standby.get(Leadership.class).mayWrite()).isFalse();
      try (var response = member.http().newCall(watch.build()).execute()) {
        assertThat(response.code()).isEqualTo(200);
        // As from Git, so that the sign-in stands and the lock alone cuts the watch.
        var name = new AccessLock(ann, "").nameBeside(Set.of());
        fleet.apply(
            "{kind: AccessLock, metadata: {name: %s}, spec: {user: %s, reason: HR-12}}"
                .formatted(name, ann));
        var body =
            CompletableFuture.runAsync(
                () -> assertThatThrownBy(response.body()::string).isInstanceOf(IOException.class));
        assertThat(body).succeedsWithin(TestFleet.TIMEOUT);
      }
    }
    return lock(ann);
  }

  private static void assertARestoreGivesNothingBack(
      String lock, Supplier<Command.Result> restore) {
    var mark = two.audit().mark();
    loseTheHub();
    restore.get().orThrow();
    assertThat(fleet.get("AccessLock", lock).isMissingNode()).isTrue();
    assertThat(fleet.cli("prune").orThrow()).isEmpty();

    fleet.startOperator();

    fleet.awaitReason("AccessLock", lock, "Synced");
    fleet.awaitReason("RBACCatalog", ann, "Synced");
    assertThat(fleet.get("AccessLock", lock).at("/spec/reason").asText()).isEqualTo("HR-12");
    assertThat(two.audit().since(mark))
        .noneMatch(
            request ->
                request.user().equals(fleet.name())
                    && request.isWrite()
                    && !request.resource().endsWith("reviews"));
    eventually(
        () -> assertThat(fleet.events(lock)).anyMatch(event -> event.startsWith("Restored: ")));
  }

  private static String catalog(String user) {
    return """
        apiVersion: fleetwarden.dev/v1
        kind: RBACCatalog
        metadata: {name: %1$s}
        spec:
          clusterSelector: {}
          bindings:
          - name: %1$s
            clusterRole: %1$s
            clusterWide: true
            rules: [{apiGroups: [""], resources: [endpoints], verbs: [get]}]
            subjects: [{kind: User, name: %1$s}, {kind: User, name: bob}]
        """
        .formatted(user);
  }

  private static void handMade(String name, String resources, String user) {
    one.apply(
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: "%s"}
        rules: [{apiGroups: [""], resources: [%s], verbs: ["*"]}]
        """
            .formatted(name, resources));
    one.kubectl("create", "clusterrolebinding", name, "--clusterrole=" + name, "--user=" + user)
        .orThrow();
  }

  private static Command.Result lock(String user, String... more) {
    return fleet.cli(
        Stream.concat(
                Stream.of("lock", user, "--reason=HR-12", "--system-namespace=" + SYSTEM),
                Stream.of(more))
            .toArray(String[]::new));
  }

  /** What kubectl says to a write, and to each sort of connection. The pod does not exist. */
  private static List<String> attempts(String user) throws IOException {
    var errors = new ArrayList<String>();
    errors.add(as(user, "create", "configmap", TestCluster.uniqueName("try")).err());
    var namespace = "/api/v1/namespaces/" + shop;
    for (var path :
        List.of("pods/p/exec", "pods/p/attach", "pods/p/portforward", "services/s/proxy/")) {
      errors.add(as(user, "get", "--raw", namespace + "/" + path).err());
    }
    return errors;
  }

  private static Command.Result as(String user, String... arguments) throws IOException {
    var kubeconfig = Files.writeString(files.resolve("kubeconfig"), one.kubeconfig(user));
    return one.kubectl(
        Stream.concat(Stream.of("--kubeconfig=" + kubeconfig, "-n", shop), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private static List<String> subjects(TestCluster member, String binding) {
    return member
        .client()
        .rbac()
        .clusterRoleBindings()
        .withName(binding)
        .get()
        .getSubjects()
        .stream()
        .map(subject -> subject.getName())
        .toList();
  }

  /** As the manual of 0.1.0 has it. */
  private static Path backUp() throws IOException {
    var all = Json.MAPPER.readTree(onHub("get", "fleetwarden,secrets", "-o", "json"));
    all.path("items")
        .forEach(
            item -> ((ObjectNode) item.path("metadata")).remove(List.of("uid", "resourceVersion")));
    return Files.writeString(files.resolve("fleet.json"), all.toString());
  }

  private static void loseTheHub() {
    fleet.stopOperator();
    for (var name : onHub("get", "fleetwarden", "-o", "name").lines().toList()) {
      onHub("patch", name, "--type=merge", "-p", "{\"metadata\":{\"finalizers\":null}}");
    }
    onHub("delete", "fleetwarden,secrets", "--all");
  }

  private static String onHub(String... arguments) {
    return fleet
        .hub()
        .kubectl(
            Stream.concat(Stream.of("-n", fleet.name()), Stream.of(arguments))
                .toArray(String[]::new))
        .orThrow();
  }
}
