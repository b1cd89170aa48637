package dev.fleetwarden.bootstrap.certificate;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.operator.Agent;
import dev.fleetwarden.cli.Cli;
import dev.fleetwarden.cli.certificate.AgentOptions;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The agent in a member, and its approver on the hub, which stands for Karmada's API server. */
class KarmadaTest {
  private static final String AGENTS = "system:karmada:agents";

  private static TestCluster karmada;
  private static TestCluster member;
  private static TestFleet approver;

  @BeforeAll
  static void start() {
    TestClusters.startHubAndMembers(1);
    karmada = TestClusters.hub();
    member = TestClusters.member(1);
    approver = TestFleet.start("--controllers=agent-csr-approver");
  }

  @AfterAll
  static void stop() {
    approver.close();
  }

  @Test
  void theAgentRotatesWithKarmadasRightsAndRollsTheDeployment() throws Exception {
    var name = agent("/selfclusteragent");
    var namespace = member.newNamespace("karmada");
    member
        .kubectl("create", "deployment", "karmada-agent", "--image=agent", "-n", namespace)
        .orThrow();
    var first = Credentials.due(karmada, name, AGENTS);
    Credentials.put(
        member, namespace, "karmada-kubeconfig", "Opaque", Map.of("karmada-kubeconfig", first));

    try (var agent = start(namespace, "--restart-deployment=karmada-agent")) {
      var renewed = awaitRenewal(namespace, "karmada-kubeconfig", "karmada-kubeconfig", first);
      assertThat(Credentials.whoIs(renewed)).startsWith(name, AGENTS);
      assertThat(Credentials.lifetime(Credentials.certificate(renewed)))
          .isEqualTo(Duration.ofHours(1));
      eventually(
          () ->
              assertThat(
                      member
                          .client()
                          .apps()
                          .deployments()
                          .inNamespace(namespace)
                          .withName("karmada-agent")
                          .get()
                          .getSpec()
                          .getTemplate()
                          .getMetadata()
                          .getAnnotations())
                  .containsValue(Credentials.certificate(renewed).getSerialNumber().toString(16)));
      eventually(
          () ->
              assertThat(member.client().v1().events().inNamespace(namespace).list().getItems())
                  .anyMatch(
                      event ->
                          event.getReason().equals("Rotated")
                              && event
                                  .getSource()
                                  .getComponent()
                                  .equals("cert-rotation-controller")));
      eventually(() -> assertThat(Credentials.nextKeys(member, namespace)).isEmpty());
      assertThat(
              Credentials.awaitRequest(karmada, name)
                  .getStatus()
                  .getConditions()
                  .getFirst()
                  .getReason())
          .isEqualTo("AutoApproved");
      try (var http = HttpClient.newHttpClient()) {
        var metrics =
            http.send(
                HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + agent.httpPort() + "/metrics"))
                    .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(metrics.body())
            .containsPattern(
                "fleetwarden_certificate_rotations_total\\{controller=\"cert-rotation-controller\".*} 1")
            .contains("fleetwarden_credential_expiry");
      }
    }
  }

  @Test
  void aStandbyTakesUpTheRequestOfTheAgentBeforeIt() {
    var name = agent("");
    var namespace = member.newNamespace("karmada");
    var first = Credentials.due(karmada, name, AGENTS);
    Credentials.put(member, namespace, "agent-config", "Opaque", Map.of("karmada.config", first));
    String[] flags = {
      "--leader-elect",
      "--karmada-kubeconfig-secret=agent-config",
      "--karmada-kubeconfig-key=karmada.config",
      "--cert-rotation-checking-interval=1h30m"
    };

    var leader = start(namespace, flags);
    try (leader) {
      var request = Credentials.awaitRequest(karmada, name);
      try (var _ = start(namespace, flags)) {
        leader.close();
        Credentials.decide(karmada, request, "Approved", "by hand");
        assertThat(
                Credentials.whoIs(awaitRenewal(namespace, "agent-config", "karmada.config", first)))
            .startsWith(name);
        assertThat(Credentials.requestsFor(karmada, name)).hasSize(1);
      }
    }
  }

  @Test
  void aBadFlagIsNamed() {
    Map.of(
            "--cert-rotation-checking-interval=5",
            "duration",
            "--cert-rotation-checking-interval=0s",
            "above zero",
            "--cert-rotation-remaining-time-threshold=1.5",
            "below 1")
        .forEach(
            (flag, cause) -> {
              var result = TestCli.run("agent", flag);
              assertThat(result.exitCode()).isEqualTo(2);
              assertThat(result.err())
                  .contains(flag.substring(0, flag.indexOf('=')))
                  .contains(cause)
                  .hasLineCount(1);
            });
  }

  private static String agent(String subresource) {
    var name = "system:karmada:agent:" + TestCluster.uniqueName("edge");
    Credentials.allow(
        karmada,
        name,
        Credentials.requestRule("", "create, get")
            + ", "
            + Credentials.requestRule(subresource, "create"));
    return name;
  }

  private static Agent start(String namespace, String... flags) {
    var options = new AgentOptions();
    var common =
        Stream.of(
            "--kubeconfig=" + member.kubeconfigFile(),
            "--http-address=127.0.0.1:0",
            "--karmada-kubeconfig-namespace=" + namespace);
    Cli.parser(options).parseArgs(Stream.concat(common, Stream.of(flags)).toArray(String[]::new));
    return Agent.start(
        options, TestCli.terminal(Map.of(), "", Writer.nullWriter(), Writer.nullWriter()));
  }

  private static String awaitRenewal(String namespace, String secret, String key, String first) {
    eventually(
        () ->
            assertThat(Credentials.text(Credentials.secret(member, namespace, secret), key))
                .isNotEqualTo(first));
    return Credentials.text(Credentials.secret(member, namespace, secret), key);
  }
}
