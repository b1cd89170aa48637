package dev.fleetwarden.bootstrap.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.operator.Leadership;
import dev.fleetwarden.bootstrap.operator.Operator;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeserver.Ports;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.ConnectProxy;
import dev.fleetwarden.testkit.SharedData;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** The real oc and kubectl, a real hub and member, and an operator in this process. */
class SignInTest {
  private static final String ANN = TestCluster.uniqueName("ann");
  private static final String ZOE = TestCluster.uniqueName("zoë");
  private static final String NEWCOMER = TestCluster.uniqueName("new");
  private static final String SHOP = TestCluster.uniqueName("shop");
  private static final String SYSTEM = TestCluster.uniqueName("system");

  @TempDir private static Path files;
  @AutoClose private static TestFleet fleet;
  @AutoClose private static ConnectProxy proxy;
  private static String ownAddress;
  private static TestCluster cluster;
  private static LoopbackSite site;
  private static PublicEndpoint endpoint;
  private static MemberId one;
  private static String payments;
  private static String checkout;

  private final Path home;
  private final Workstation workstation;

  SignInTest(@TempDir Path home) {
    this.home = home;
    workstation = new Workstation(home, proxy);
  }

  @BeforeAll
  static void start() {
    TestClusters.startHubAndMembers(1);
    cluster = TestClusters.member(1);
    payments = cluster.newNamespace("payments");
    checkout = cluster.newNamespace("checkout");
    fleet =
        TestFleet.on(
            TestClusters.hub(),
            "--system-namespace=" + SYSTEM,
            "--leader-elect",
            "--member-domain=members.test");
    site =
        LoopbackSite.create(
            files,
            Ports.take(),
            List.of(ANN, ZOE, NEWCOMER),
            "*." + fleet.name() + ".members.test");
    endpoint = new PublicEndpoint(site);
    proxy = new ConnectProxy(site.port());
    site.flags().forEach(fleet::addFlag);
    fleet.startOperator();
    ownAddress = site.url().withHost("one." + fleet.name() + ".members.test").origin();
    one = MemberId.of(fleet.name(), "one");
    PublicEndpoint.open(fleet, "one", cluster);
    fleet.apply(
        """
        kind: UserGroup
        metadata: {name: %1$s}
        spec: {users: [%2$s]}
        ---
        kind: RBACCatalog
        metadata: {name: shop}
        spec:
          clusterSelector: {}
          bindings:
          - name: %1$s
            clusterRole: %1$s
            rules: [{apiGroups: [""], resources: [namespaces, configmaps], verbs: [get, list, watch, create]}]
            namespaces: [%4$s, %5$s]
            subjects: [{kind: Group, name: %1$s}]
          - name: %1$s-owner
            clusterRole: %1$s-owner
            rules:
            - {apiGroups: [""], resources: [namespaces, configmaps], verbs: [get, list, watch]}
            - {apiGroups: [authorization.k8s.io], resources: [localsubjectaccessreviews], verbs: [create]}
            namespaces: [%4$s]
            subjects: [{kind: User, name: %3$s}]
        """
            .formatted(SHOP, ANN, ZOE, payments, checkout));
    fleet.awaitReason("UserGroup", SHOP, "Active");
    fleet.awaitReason("RBACCatalog", "shop", "Synced");
    TestFleet.eventually(
        () -> assertThat(cluster.allowed(ZOE, List.of(), "get", "configmaps", payments)).isTrue());
  }

  @Test
  void ocLogsInAndHasTheCatalogsRightsAndNoMore() {
    assertThat(ocLogin(ANN, "wrong").out()).contains("401");
    assertThat(ocLogin(ANN, site.password()).orThrow())
        .contains("Login successful", payments, checkout);
    assertThat(workstation.run("oc", "whoami").orThrow()).isEqualToIgnoringNewLines(ANN);
    assertThat(workstation.run("oc", "projects", "-q").orThrow().lines())
        .containsExactly(checkout, payments);
    assertThat(workstation.run("oc", "get", "projects").orThrow())
        .contains(payments)
        .doesNotContain("kube-system");
    assertThat(workstation.run("oc", "project", payments).orThrow()).contains("Now using project");
    assertThat(workstation.run("oc", "project", "kube-system").succeeded()).isFalse();

    workstation.run("oc", "create", "configmap", "from-oc").orThrow();
    assertThat(workstation.run("oc", "get", "secrets").err()).contains("Forbidden", ANN);
    assertThat(workstation.run("oc", "get", "configmaps", "-n", "default").err())
        .contains("Forbidden");
    assertThat(
            workstation
                .run("oc", "get", "secrets", "--as=admin", "--as-group=system:masters")
                .err())
        .contains("acts as " + ANN + " and nobody else");

    var token = new BearerToken(workstation.run("oc", "whoami", "-t").orThrow().strip());
    workstation.run("oc", "logout").orThrow();
    assertThat(endpoint.owner(token)).isEmpty();
  }

  @Test
  void ocAsksWhoCanAndLogsInWithNoProject() {
    assertThat(ocLogin(NEWCOMER, site.password()).orThrow()).contains("don't have any projects");
    assertThat(
            workstation
                .run("oc", "policy", "who-can", "create", "configmaps", "-n", payments)
                .succeeded())
        .isFalse();

    ocLogin(ZOE, site.password()).orThrow();
    assertThat(workstation.run("oc", "whoami").orThrow()).isEqualToIgnoringNewLines(ZOE);
    assertThat(workstation.run("oc", "policy", "who-can", "create", "cm", "-n", payments).orThrow())
        .contains(SHOP, "system:masters")
        .doesNotContain(ZOE);

    cluster
        .kubectlWithInput(
            """
            apiVersion: rbac.authorization.k8s.io/v1
            kind: Role
            metadata: {name: side-doors}
            rules:
            - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [privileged], verbs: [use]}
            - {apiGroups: [""], resources: [pods/exec], verbs: [get]}
            """,
            "-n",
            payments,
            "create",
            "-f",
            "-")
        .orThrow();
    cluster
        .kubectl(
            "-n",
            payments,
            "create",
            "rolebinding",
            "side-doors",
            "--role=side-doors",
            "--user=sid")
        .orThrow();
    Map.of(
            "use scc privileged", "(?m)^(Users:)? +sid$",
            "use securitycontextconstraints.security.openshift.io", "sid \\(only privileged",
            "create pods --subresource=exec", "sid \\(get on pods/exec")
        .forEach(
            (asked, answer) ->
                TestFleet.eventually(
                    () ->
                        assertThat(
                                workstation
                                    .run(
                                        "oc",
                                        ("policy who-can -n " + payments + " " + asked).split(" "))
                                    .orThrow())
                            .containsPattern(answer)));
  }

  @Test
  void ocPassesOnOnlyAnSccThatItsUserMayUse() {
    var rights =
        SharedData.read("openshift/sccs/cr-scc-nonroot.yaml")
            + "---\n"
            + SharedData.read("openshift/sccs/cr-scc-hostaccess.yaml")
            + """
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: Role
            metadata: {name: granter, namespace: %1$s}
            rules:
            - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [nonroot], verbs: [use]}
            - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [get, list, create]}
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            metadata: {name: granter, namespace: %1$s}
            roleRef: {kind: Role, name: granter}
            subjects: [{kind: User, name: %2$s}]
            """
                .formatted(payments, ZOE);
    Function<String, Command.Result> grant =
        scc ->
            workstation.run(
                "oc", "adm", "policy", "add-scc-to-user", scc, "-z", "db", "-n", payments);
    cluster.apply(rights);
    try {
      ocLogin(ZOE, site.password()).orThrow();

      TestFleet.eventually(() -> assertThat(grant.apply("nonroot").out()).contains("added"));
      TestFleet.eventually(
          () ->
              assertThat(
                      workstation
                          .run("oc", "policy", "who-can", "use", "scc", "nonroot", "-n", payments)
                          .orThrow())
                  .contains("system:serviceaccount:" + payments + ":db"));
      assertThat(grant.apply("hostaccess").err()).contains("not currently held");
    } finally {
      cluster.kubectlWithInput(rights, "delete", "-f", "-").orThrow();
    }
  }

  @Test
  void loginWritesContextsThatKubectlUsesAndLeavesTheCurrentOneAlone() throws IOException {
    var kubeconfig = Files.writeString(home.resolve("kubeconfig"), cluster.kubeconfig());
    var result = login(workstation, site.url().origin(), ANN);
    assertThat(result.orThrow().lines()).containsExactly(one.toString());
    assertThat(kubeconfig).content().contains(ownAddress).doesNotContain("sha256~");
    assertThat(workstation.run("kubectl", "config", "current-context").orThrow())
        .isEqualToIgnoringNewLines(cluster.name());
    try (var saved = Files.list(home.resolve(".kube/fleetwarden"))) {
      assertThat(saved)
          .singleElement()
          .satisfies(
              file ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                      .isEqualTo("rw-------"));
    }

    // The sign-in stands, so this asks for nothing.
    TestCli.run(workstation.environment(), "", "login", site.url().at("/console/"), "--use=one")
        .orThrow();
    workstation.useThisBuild(kubeconfig);
    assertThat(workstation.run("kubectl", "auth", "whoami").orThrow()).contains(ANN, SHOP);
    assertThat(workstation.run("kubectl", "get", "configmaps", "-n", checkout).succeeded())
        .isTrue();
    assertThat(workstation.run("kubectl", "get", "secrets", "-n", checkout).err())
        .contains("Forbidden");

    TestCli.run(workstation.environment(), "", "logout", site.url().origin()).orThrow();
    assertThat(TestCli.run(workstation.environment(), "", "credential", site.url().origin()).err())
        .contains("run fleetwarden login");
  }

  @Test
  void loginFallsBackOnPathsAndNamesWhatOcWroteForThem() throws IOException {
    var kubeconfig =
        Files.writeString(
            home.resolve("kubeconfig"),
            "contexts: [{name: from-oc, context: {cluster: '%s'}}]"
                .formatted(site.url().ocClusterName()));
    try (var nowhere = new ConnectProxy(Ports.take())) {
      var result = login(new Workstation(home, nowhere), site.url().origin(), ANN);

      assertThat(result.orThrow().lines()).containsExactly(one.toString());
      assertThat(result.err())
          .contains("using paths in place of *." + fleet.name(), "used last: from-oc");
      assertThat(kubeconfig).content().contains(site.url().of(one)).doesNotContain("members.test");
    }
    assertThat(login(workstation, ownAddress, ANN).err()).contains("Sign in at " + site.url());
  }

  @Test
  void loginSaysWhatIsWrongAndWritesNothing() {
    var url = site.url().origin();
    assertThat(
            TestCli.run(
                    workstation.environment(), "x\n", "login", url, "-u", ZOE, "--password-stdin")
                .err())
        .contains("--certificate-authority")
        .hasLineCount(1);
    assertThat(
            TestCli.run(
                    workstation.environment(),
                    "x\n",
                    "login",
                    url,
                    "-u",
                    ZOE,
                    "--password-stdin",
                    "--certificate-authority=" + site.authority())
                .err())
        .contains("do not match");
    assertThat(TestCli.run(workstation.environment(), "", "login", "http://127.0.0.1:1").exitCode())
        .isEqualTo(2);
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void aTokenIsKeptAsAHashAndWorksOnAStandbyAndAfterARestart() {
    var token = endpoint.token(ANN);
    var stored =
        fleet.hub().client().secrets().inNamespace(SYSTEM).list().getItems().stream()
            .flatMap(secret -> secret.getData().values().stream())
            .map(value -> new String(Base64.getDecoder().decode(value), UTF_8))
            .collect(Collectors.joining("\n"));
    assertThat(stored)
        .contains(token.name().value())
        .doesNotContain(token.value().substring("sha256~".length()));

    var second = endpoint.at(Ports.take());
    var flags = new ArrayList<>(fleet.runFlags());
    flags.addAll(second.site().flags());
    try (var standby =
            Operator.start(RunOptions.parse(flags), fleet.operator().get(Terminal.class));
        var member = second.connect(token, one)) {
      TestFleet.eventually(() -> assertThat(standby.isReady()).isTrue());
      assertThat(standby.get(Leadership.class).mayWrite()).isFalse();
      var made = Map.of("metadata", Map.of("name", "through-a-standby"));
      awaitSuccess(() -> member.send(ApiRequest.post(configMaps(payments), made)));
      assertThat(endpoint.owner(second.token(ZOE))).hasValue(ZOE);
    }

    fleet.restartOperator();
    try (var member = endpoint.connect(token, one)) {
      awaitSuccess(() -> member.send(ApiRequest.get(configMaps(payments))));
    }
    TestFleet.eventually(
        () -> assertThat(fleet.operator().get(Leadership.class).mayWrite()).isTrue());
  }

  @Test
  void signOutCutsOpenWatchesOverHttpAndWebSocket() throws IOException {
    var token = endpoint.token(ZOE);
    // With no version, a server on an etcd that cannot report its progress may time the watch out.
    var watch =
        new okhttp3.Request.Builder()
            .url(
                site.url().of(one)
                    + "/"
                    + String.join("/", configMaps(payments))
                    + "?watch=true&resourceVersion=0")
            .build();
    var messages = new LinkedBlockingQueue<String>();
    try (var member = endpoint.connect(token, one);
        var response = member.http().newCall(watch).execute()) {
      member
          .http()
          .newWebSocket(
              watch.newBuilder().header("Origin", site.url().origin()).build(),
              new SocketRecorder(messages));
      cluster.kubectl("create", "configmap", "watched", "-n", payments).orThrow();
      TestFleet.eventually(
          () -> assertThat(messages).anyMatch(message -> message.contains("\"watched\"")));
      var lines = new BufferedReader(response.body().charStream());
      var before = new ArrayList<String>();
      assertThat(lines.lines().peek(before::add).anyMatch(line -> line.contains("\"watched\"")))
          .as("%s", before)
          .isTrue();

      var result =
          TestCli.run(
              "sign-out",
              ZOE,
              "--kubeconfig=" + fleet.hub().kubeconfigFile(),
              "--system-namespace=" + SYSTEM);

      assertThat(result.orThrow()).startsWith("Ended ");
      TestFleet.eventually(() -> assertThat(messages).contains("cut"));
      await()
          .atMost(TestFleet.TIMEOUT)
          .untilAsserted(() -> assertThatThrownBy(lines::readLine).isInstanceOf(IOException.class));
      assertThat(endpoint.owner(token)).isEmpty();
    }
  }

  @Test
  void theConsoleShowsTheRealFleetToThoseWhoMayListItsMembers() throws IOException {
    var token = endpoint.token(ZOE);
    var hub = fleet.hub();
    // Ann's group is the fleet's, and counts for nothing on the hub.
    hub.kubectl(
            "create", "rolebinding", SHOP, "--role=watcher", "--group=" + SHOP, "-n", fleet.name())
        .orThrow();
    hub.kubectl(
            "create",
            "role",
            "watcher",
            "--verb=list",
            "--resource=memberclusters",
            "-n",
            fleet.name())
        .orThrow();
    hub.kubectl(
            "create",
            "rolebinding",
            "watcher",
            "--role=watcher",
            "--user=" + ZOE,
            "-n",
            fleet.name())
        .orThrow();
    fleet.apply(
        """
        kind: RBACCatalog
        metadata: {name: broken}
        spec:
          clusterSelector: {}
          bindings:
          - {name: %1$s-broken, clusterRole: %1$s-absent, clusterWide: true, subjects: [{kind: User, name: x}]}
          - {name: %1$s-too, clusterRole: %1$s-absent, clusterWide: true, subjects: [{kind: User, name: y}]}
        """
            .formatted(SHOP));
    TestFleet.eventually(
        () ->
            assertThat(
                    fleet
                        .get("MemberCluster", "one")
                        .at("/status/policies")
                        .findValuesAsText("reason"))
                .containsExactly("RoleNotFound"));
    TestFleet.eventually(
        () ->
            assertThat(fleet.get("MemberCluster", "one").findValuesAsText("more"))
                .containsExactly("1"));
    TestFleet.eventually(
        () ->
            assertThat(endpoint.console(token, "overview?fleet=" + fleet.name()))
                .contains(
                    "\"RBACCatalog/shop\":\"Synced\"",
                    "\"RBACCatalog/broken\":\"Failed\"",
                    "RoleNotFound"));

    assertThat(endpoint.console(endpoint.token(ANN), "me")).contains("\"fleets\":[]");

    var question = "who-can?fleet=" + fleet.name() + "&verb=create&resource=cm&namespace=";
    assertThat(endpoint.console(token, question + payments))
        .contains("\"subject\":\"" + SHOP + "\"");
    assertThat(endpoint.console(token, question + checkout))
        .contains("\"reason\":\"NotAllowed\"", "\"members\":[\"one\"]")
        .doesNotContain(SHOP);

    // What a real server grants by default is known for that.
    var readers =
        endpoint.console(
            token,
            "who-can?fleet=" + fleet.name() + "&verb=list&resource=pods&namespace=" + payments);
    assertThat(Json.MAPPER.readTree(readers).get("grants"))
        .filteredOn(grant -> grant.get("binding").asText().startsWith("system:"))
        .hasSizeGreaterThan(10)
        .allMatch(grant -> grant.get("builtIn").asBoolean());
    assertThat(endpoint.console(token, "access"))
        .contains(SHOP)
        .doesNotContain("system:authenticated");
  }

  @Test
  void aRequestThroughTheGatewayMakesNoCallToTheHub() {
    try (var member = endpoint.connect(endpoint.token(ANN), one)) {
      var mark = fleet.hub().audit().mark();
      for (int i = 0; i < 20; i++) {
        member.send(ApiRequest.get(configMaps(payments)));
        member.send(ApiRequest.get(List.of("apis", "project.openshift.io", "v1", "projects")));
      }
      assertThat(fleet.hub().audit().since(mark))
          .noneMatch(
              request ->
                  Set.of("secrets", "usergroups", "subjectaccessreviews")
                          .contains(request.resource())
                      && !request.verb().equals("watch"));
    }
  }

  @Test
  void auditLinesAgreeWithTheMembersOwnAndHoldNoSecret() {
    var token = endpoint.token(NEWCOMER);
    var lines = new ListAppender<ILoggingEvent>();
    lines.list = new CopyOnWriteArrayList<>();
    lines.start();
    var logger = (Logger) LoggerFactory.getLogger("audit");
    logger.addAppender(lines);
    var requests =
        List.of(
            "GET /api/v1/namespaces/a/secrets?labelSelector=hunter2",
            "GET /api/v1/pods?watch&fieldSelector=metadata.name%3Dweb",
            "GET /api/v1/watch/namespaces/a/pods/web",
            "GET /api/v1/namespaces/a/status",
            "GET /api/v1/namespaces/a/services/web/proxy/hunter2",
            "POST /api/v1/namespaces/a/pods/web/exec?command=hunter2",
            "DELETE /apis/apps/v1/namespaces/a/deployments",
            "DELETE /apis/rbac.authorization.k8s.io/v1/clusterroles/zo%C3%AB:a+b%20c");
    var mark = cluster.audit().mark();
    try {
      for (var request : requests) {
        var words = request.split(" ", 2);
        endpoint.status(token, words[0], site.url().of(one) + words[1]);
      }
      endpoint.status(
          token,
          "DELETE",
          site.url().of(one) + "/apis/oauth.openshift.io/v1/oauthaccesstokens/" + token.value());

      TestFleet.eventually(
          () -> {
            var theirs =
                cluster.audit().since(mark).stream()
                    .filter(each -> each.impersonated().equals(NEWCOMER))
                    // The gateway's proof of impersonation is no request of the user's.
                    .filter(each -> !each.resource().equals("selfsubjectreviews"))
                    .map(
                        each ->
                            List.of(
                                each.verb(),
                                (each.resource() + "/" + each.subresource()).replaceFirst("/$", ""),
                                each.namespace(),
                                each.name(),
                                "" + each.code()))
                    // An API server logs a long-running request twice, even one that it refuses.
                    .distinct()
                    .collect(Collectors.toCollection(ArrayList::new));
            assertThat(theirs).hasSameSizeAs(requests);
            theirs.add(List.of("delete", "oauthaccesstokens", "", "", "403"));
            assertThat(lines.list)
                .filteredOn(line -> field(line, "user").equals(NEWCOMER))
                .allMatch(line -> field(line, "member").equals(one.toString()))
                .map(
                    line ->
                        List.of(
                            line.getMessage(),
                            field(line, "resource").replaceFirst("\\.[^/]+", ""),
                            field(line, "namespace"),
                            field(line, "name"),
                            field(line, "status")))
                .containsExactlyInAnyOrderElementsOf(theirs);
          });
      assertThat(lines.list)
          .map(line -> String.valueOf(line.getKeyValuePairs()))
          .noneMatch(line -> line.contains("hunter2") || line.contains("sha256~"));
    } finally {
      logger.detachAppender(lines);
    }
  }

  private static String field(ILoggingEvent line, String key) {
    return line.getKeyValuePairs().stream()
        .filter(pair -> pair.key.equals(key))
        .map(pair -> String.valueOf(pair.value))
        .collect(Collectors.joining());
  }

  /** A member is unavailable until a new operator has connected to it. */
  private static void awaitSuccess(Runnable call) {
    TestFleet.eventually(() -> assertThatCode(call::run).doesNotThrowAnyException());
  }

  private static List<String> configMaps(String namespace) {
    return List.of("api", "v1", "namespaces", namespace, "configmaps");
  }

  private Command.Result ocLogin(String user, String password) {
    return workstation.run(
        "oc",
        "login",
        ownAddress,
        "-u",
        user,
        "-p",
        password,
        "--certificate-authority=" + site.authority());
  }

  private Command.Result login(Workstation from, String url, String user) {
    return TestCli.run(
        from.environment(),
        site.password() + "\r\n",
        "login",
        url,
        "-u",
        user,
        "--password-stdin",
        "--certificate-authority=" + site.authority());
  }
}
