package dev.fleetwarden.bootstrap.request;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import dev.fleetwarden.bootstrap.Commands;
import dev.fleetwarden.bootstrap.LogCapture;
import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.access.PublicEndpoint;
import dev.fleetwarden.bootstrap.operator.Leadership;
import dev.fleetwarden.bootstrap.operator.Operator;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeserver.Ports;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands, on a real hub and member, with an operator in this process. */
class AccessRequestsTest {
  private static final String REQUEST = "AccessRequest";
  private static final String ANN = TestCluster.uniqueName("ann");
  private static final String BOB = TestCluster.uniqueName("bob");
  private static final String CY = TestCluster.uniqueName("cy");
  private static final String DAN = TestCluster.uniqueName("dan");
  private static final String ROLE = TestCluster.uniqueName("reader");
  private static final String HOOK = "/hooks/a-secret-path";
  private static final List<String> CHAT = new CopyOnWriteArrayList<>();
  private static final AtomicBoolean CHAT_IS_DOWN = new AtomicBoolean();

  @TempDir private static Path files;
  @AutoClose private static TestFleet fleet;
  private static HttpServer chat;
  private static TestCluster cluster;
  private static LoopbackSite site;

  /** Each test has a namespace and a policy of this name. */
  private final String scope = cluster.newNamespace("payments");

  @BeforeAll
  static void start() throws IOException {
    TestClusters.startHubAndMembers(1);
    cluster = TestClusters.member(1);
    cluster
        .kubectl("create", "clusterrole", ROLE, "--verb=get,list", "--resource=configmaps")
        .orThrow();
    site = LoopbackSite.create(files, Ports.take(), List.of(ANN, BOB, CY, DAN));
    var flags = new ArrayList<>(site.flags());
    flags.addAll(
        List.of("--system-namespace=" + TestCluster.uniqueName("system"), "--leader-elect"));
    fleet = TestFleet.start(flags.toArray(String[]::new));
    PublicEndpoint.open(fleet, "one", cluster);
    Stream.of(ANN, BOB, CY, DAN).forEach(user -> login(user, site, user));
    startChat();
  }

  @AfterAll
  static void stopChat() {
    chat.stop(0);
  }

  @BeforeEach
  void offer() {
    fleet.apply(
        """
        {kind: UserGroup, metadata: {name: %1$s}, spec: {users: [%3$s, %4$s, %6$s]}}
        ---
        kind: AccessPolicy
        metadata: {name: %1$s}
        spec:
          clusterSelector: {}
          requesters: [{kind: User, name: %2$s}]
          approvers: [{kind: Group, name: %1$s}]
          clusterRoles: [%5$s]
          namespaces: [%1$s]
          maxDuration: 4h
          notifySecretRef: {name: chat}
        """
            .formatted(scope, ANN, BOB, CY, ROLE, DAN));
    fleet.awaitReason("UserGroup", scope, "Active");
    assertThat(fleet.awaitReason("AccessPolicy", scope, "Active").path("selected").asInt()).isOne();
  }

  @Test
  void fromARequestToItsRevocationThoughTheChatIsDown() throws Exception {
    var log = new LogCapture();
    CHAT_IS_DOWN.set(true);
    var name = ask("INC-1 <!channel>").orThrow().strip();
    var waiting =
        CompletableFuture.supplyAsync(
            () -> ask("INC-1 <!channel>", "--wait"), Thread::startVirtualThread);
    assertThat(as(BOB, "requests").orThrow())
        .containsPattern(name + " +Pending \\(0 of 1\\) +" + ANN);
    assertThat(as(ANN, "approve", name).err()).contains("their own");
    assertThat(mayRead()).isFalse();

    assertThat(as(BOB, "approve", name).orThrow()).contains("is Active");

    assertThat(waiting.get().orThrow()).isEqualToIgnoringNewLines(name);
    var endpoint = new PublicEndpoint(site);
    var url =
        site.url().of(MemberId.of(fleet.name(), "one"))
            + "/api/v1/namespaces/"
            + scope
            + "/configmaps";
    var token = endpoint.token(ANN);
    eventually(() -> assertThat(endpoint.status(token, "GET", url)).isEqualTo(200));
    assertThat(fleet.cli("who-can", "get", "configmaps", "--in", scope).orThrow())
        .containsPattern(ANN + ".*fleetwarden-request-" + name);
    assertThat(fleet.cli("status").out())
        .contains("AccessPolicy/" + scope, "AccessRequest/" + name);
    assertThat(fleet.cli("prune").orThrow()).doesNotContain(name);
    eventually(
        () ->
            assertThat(fleet.events(name)).anyMatch(each -> each.startsWith("NotificationFailed")));
    CHAT_IS_DOWN.set(false);

    as(ANN, "revoke", name, "--reason=done").orThrow();

    assertThat(hasBinding(name)).isFalse();
    assertThat(as(CY, "requests", "--all", "-o", "json").orThrow())
        .contains(name, "\"note\": \"done\"");
    eventually(
        () -> {
          assertThat(fleet.events(name))
              .anyMatch(each -> each.matches("Approved: " + BOB + ".*" + ANN + ".*INC-1.*"))
              .anyMatch(each -> each.startsWith("Revoked: " + ANN));
          assertThat(String.join("\n", CHAT.stream().filter(each -> each.contains(name)).toList()))
              .contains("asks for", "approved the", "revoked the", "&lt;!channel&gt;")
              .doesNotContain("<!channel>");
        });
    assertThat(log.close())
        .noneMatch(line -> line.contains(HOOK))
        .anyMatch(line -> line.matches("request .*Approved.*" + ANN + ".*" + BOB + ".*INC-1.*"))
        .anyMatch(line -> line.matches("list .*" + ANN + ".*configmaps.*request=.*" + name + ".*"))
        .anyMatch(line -> line.matches("request refused .*their own.*"));
  }

  @Test
  void aRefusalSaysWhatMayBeAskedForAndADenialEndsAWait() throws Exception {
    var tooLong = ask("x", "--for=5h");
    assertThat(tooLong.exitCode()).isOne();
    assertThat(tooLong.err()).contains("more than 4h", "You may ask for", scope).hasLineCount(1);
    assertThat(ask("x", "--cluster-wide").exitCode()).isEqualTo(2);
    assertThat(as("nobody", "requests").err()).contains("run fleetwarden login");

    var name = ask("x").orThrow().strip();
    var out = new StringWriter();
    var terminal = TestCli.terminal(Map.of(), "", out, out);
    var waiting =
        CompletableFuture.supplyAsync(
            () -> Commands.cli(terminal).execute(with(ANN, question("x", "--wait"))),
            Thread::startVirtualThread);
    eventually(() -> assertThat(out.toString()).contains(name));
    as(BOB, "deny", fleet.name() + "/" + name, "--reason=not now").orThrow();

    assertThat(waiting.get()).isOne();
    assertThat(out.toString()).contains("Denied", "not now");
  }

  @Test
  void aGrantOutlivesAnApplyAndARestoreThatMoveItsPolicyToAnotherLabel() throws IOException {
    applyWithLabel("env", "env: prod, tier: prod");
    fleet.awaitReason("AccessPolicy", scope, "Active");
    var backup = Files.writeString(files.resolve("backup.yaml"), fleet.cli("backup").orThrow());
    var name = ask("rename", "--wait").orThrow().strip();
    var binding = bindingUid(name).orElseThrow();

    assertThat(applyWithLabel("tier", "tier: prod")).contains(scope + " staged");

    fleet.awaitReason(REQUEST, name, "Active");
    assertThat(bindingUid(name)).contains(binding);
    assertThat(fleet.get("AccessPolicy", scope).path("metadata").has("annotations")).isFalse();

    fleet.cli("restore", "-f", backup.toString(), "--yes").orThrow();

    fleet.awaitReason("AccessPolicy", scope, "Active");
    assertThat(fleet.get(REQUEST, name).at("/status/state").asText()).isEqualTo("Active");
    assertThat(bindingUid(name)).contains(binding);
    assertThat(fleet.get("AccessPolicy", scope).path("metadata").has("annotations")).isFalse();
    fleet.delete("AccessPolicy", scope);
    eventually(() -> assertThat(mayRead()).isFalse());
  }

  @Test
  void breakGlassWorksAtOnceAndExpires() {
    fleet.patch("AccessPolicy", scope, "spec: {approvals: 0}");
    fleet.awaitReason("AccessPolicy", scope, "Active");

    ask("fire", "--wait").orThrow();
    var brief = ask("spark", "--for=2s").orThrow().strip();

    eventually(() -> assertThat(mayRead()).isTrue());
    fleet.awaitReason(REQUEST, brief, "Expired");
    assertThat(hasBinding(brief)).isFalse();
    fleet.delete("AccessPolicy", scope);
    eventually(() -> assertThat(mayRead()).isFalse());
  }

  @Test
  void aRequestEndsWithItsApproversGroupAndWithAnEditByHand() {
    var first = granted("first");
    fleet.patch("UserGroup", scope, "spec: {users: [%s]}".formatted(CY));
    fleet.awaitReason(REQUEST, first, "Revoked");
    assertThat(hasBinding(first)).isFalse();

    var second = ask("second").orThrow().strip();
    as(CY, "approve", second).orThrow();
    fleet.awaitReason(REQUEST, second, "Active");
    hub(
        "patch",
        "accessrequest",
        second,
        "--subresource=status",
        "--type=merge",
        "--patch={\"status\": {\"expiresAt\": \"2099-01-01T00:00:00Z\"}}");

    assertThat(fleet.awaitReason(REQUEST, second, "NotGenuine").path("state").asText())
        .isEqualTo("Revoked");
    eventually(() -> assertThat(hasBinding(second)).isFalse());
  }

  @Test
  void aRestartKeepsAGrantAndARestoreEndsIt() throws IOException {
    var kept = granted("kept");
    var restored = granted("restored");
    var missing = granted("missing");
    var pending = ask("pending").orThrow().strip();
    var keptUid = bindingUid(kept);
    fleet.stopOperator();
    for (var name : List.of(restored, pending)) {
      var copy = (ObjectNode) fleet.get(REQUEST, name);
      copy.withObject("/metadata").remove(List.of("uid", "resourceVersion", "managedFields"));
      fleet.delete(REQUEST, name);
      var file = "--filename=" + Files.writeString(files.resolve(name + ".json"), copy.toString());
      hub("apply", "--server-side", file);
      if (name.equals(restored)) {
        hub("apply", "--server-side", "--subresource=status", file);
      }
    }
    fleet.delete(REQUEST, missing);

    fleet.startOperator();

    assertThat(as(CY, "approve", pending).succeeded()).isFalse();
    eventually(() -> assertThat(hasBinding(restored) || hasBinding(missing)).isFalse());
    assertThat(fleet.awaitReason(REQUEST, restored, "NotGenuine").toString()).contains(BOB);
    fleet.awaitReason(REQUEST, pending, "NotGenuine");
    assertThat(bindingUid(kept)).isEqualTo(keptUid);
    as(ANN, "revoke", kept).orThrow();
  }

  @Test
  void aLockEndsWhatAPersonApprovedAndNoUnlockOrRestoreBringsItBack() throws IOException {
    var name = ask("locked").orThrow().strip();
    as(DAN, "approve", name).orThrow();
    fleet.awaitReason(REQUEST, name, "Active");
    var backup = Files.writeString(files.resolve("backup.yaml"), fleet.cli("backup").orThrow());

    fleet.apply(
        "{kind: AccessLock, metadata: {name: dan}, spec: {user: %s, reason: HR-1}}".formatted(DAN));

    assertThat(fleet.awaitReason(REQUEST, name, "Revoked").toString()).contains(DAN + " is locked");
    assertThat(hasBinding(name)).isFalse();
    fleet.delete("AccessLock", "dan");
    fleet.awaitGone("AccessLock", "dan");
    fleet.delete(REQUEST, name);
    fleet.cli("restore", "-f", backup.toString(), "--yes").orThrow();
    assertThat(fleet.awaitReason(REQUEST, name, "NotGenuine").findValuesAsText("action"))
        .containsExactly("Requested", "Approved", "Activated", "Revoked");
    assertThat(hasBinding(name)).isFalse();
  }

  @Test
  void aRequestThatIsWrittenByHandIsHistoryWhetherOrNotItCanBeRead() {
    for (var requester : List.of(ANN, "system:admin")) {
      var name = TestCluster.uniqueName("by-hand");
      fleet.apply(
          """
          kind: AccessRequest
          metadata: {name: %1$s}
          spec: {policy: %2$s, requester: "%3$s", member: one, clusterRole: %4$s, namespace: %2$s,
            duration: 1h, reason: mine, requestedAt: "%5$s"}
          """
              .formatted(name, scope, requester, ROLE, Instant.now().minusSeconds(60)));

      assertThat(as(BOB, "approve", name).exitCode()).isOne();
      assertThat(fleet.awaitReason(REQUEST, name, "NotGenuine").path("state").asText())
          .isEqualTo("Revoked");
    }
  }

  @Test
  void twoReplicasAnswerAtOnce() {
    var second = new LoopbackSite(files, Ports.take(), site.password());
    var flags = new ArrayList<>(fleet.runFlags());
    flags.addAll(second.flags());
    try (var standby =
        Operator.start(RunOptions.parse(flags), fleet.operator().get(Terminal.class))) {
      eventually(() -> assertThat(standby.isReady()).isTrue());
      assertThat(standby.get(Leadership.class).mayWrite()).isFalse();
      login(CY, second, "standby");
      var name = ask("both").orThrow().strip();

      var winners =
          Stream.of(BOB, "standby")
              .gather(Gatherers.mapConcurrent(2, who -> as(who, "approve", name)))
              .filter(Command.Result::succeeded);

      assertThat(winners).hasSize(1);
      assertThat(fleet.awaitReason(REQUEST, name, "Active").findValuesAsText("action"))
          .containsExactly("Requested", "Approved", "Activated");
      as("standby", "revoke", name).orThrow();
      assertThat(hasBinding(name)).isFalse();
    }
  }

  private String granted(String reason) {
    var name = ask(reason).orThrow().strip();
    as(BOB, "approve", name).orThrow();
    fleet.awaitReason(REQUEST, name, "Active");
    assertThat(hasBinding(name)).isTrue();
    return name;
  }

  private String applyWithLabel(String key, String labels) throws IOException {
    var text =
        """
        apiVersion: fleetwarden.dev/v1
        kind: MemberCluster
        metadata: {name: one, labels: {%6$s}}
        spec: %2$s
        ---
        apiVersion: fleetwarden.dev/v1
        kind: AccessPolicy
        metadata: {name: %3$s}
        spec:
          clusterSelector: {matchLabels: {%1$s: prod}}
          requesters: [{kind: User, name: %4$s}]
          approvals: 0
          clusterRoles: [%5$s]
          namespaces: [%3$s]
          maxDuration: 4h
        """
            .formatted(
                key, fleet.get("MemberCluster", "one").path("spec"), scope, ANN, ROLE, labels);
    var applied =
        fleet.cli("apply", "-f", Files.writeString(files.resolve("label.yaml"), text).toString());
    applied.orThrow();
    return applied.err();
  }

  private Command.Result ask(String reason, String... more) {
    return as(ANN, question(reason, more));
  }

  private String[] question(String reason, String... more) {
    var member = "--member=" + fleet.name() + "/one";
    return Stream.concat(
            Stream.of("request", ROLE, member, "--in=" + scope, "--for=2h", "--reason=" + reason),
            Stream.of(more))
        .toArray(String[]::new);
  }

  private boolean mayRead() {
    return cluster.allowed(ANN, List.of(), "get", "configmaps", scope);
  }

  private boolean hasBinding(String request) {
    return bindingUid(request).isPresent();
  }

  private Optional<String> bindingUid(String request) {
    var bindings = cluster.client().rbac().roleBindings().inNamespace(scope);
    return Optional.ofNullable(bindings.withName("fleetwarden-request-" + request).get())
        .map(binding -> binding.getMetadata().getUid());
  }

  private static void hub(String... arguments) {
    var all = Stream.concat(Stream.of("--namespace=" + fleet.name()), Stream.of(arguments));
    fleet.hub().kubectl(all.toArray(String[]::new)).orThrow();
  }

  private static Command.Result as(String home, String... arguments) {
    return TestCli.run(with(home, arguments));
  }

  private static String[] with(String home, String... arguments) {
    return Stream.concat(Stream.of(arguments), Stream.of("--token-dir=" + files.resolve(home)))
        .toArray(String[]::new);
  }

  private static void login(String user, LoopbackSite at, String home) {
    TestCli.run(
            Map.of(),
            at.password() + "\n",
            with(
                home,
                "login",
                at.url().origin(),
                "--username=" + user,
                "--password-stdin",
                "--certificate-authority=" + at.authority(),
                "--kubeconfig=" + files.resolve(home + ".kubeconfig")))
        .orThrow();
  }

  private static void startChat() throws IOException {
    chat = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    chat.createContext(
        HOOK,
        exchange -> {
          try (exchange) {
            var text = Json.MAPPER.readTree(exchange.getRequestBody()).path("text").asText();
            boolean down = CHAT_IS_DOWN.get();
            if (!down) {
              CHAT.add(text);
            }
            exchange.sendResponseHeaders(down ? 503 : 200, -1);
          }
        });
    chat.start();
    var url = "http://127.0.0.1:" + chat.getAddress().getPort() + HOOK;
    hub("create", "secret", "generic", "chat", "--from-literal=url=" + url);
  }
}
