package dev.fleetwarden.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.api.fleet.MemberClusterSpec;
import dev.fleetwarden.bootstrap.operator.Operator;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.hub.runtime.SystemNamespace;
import dev.fleetwarden.kubeclient.config.Kubeconfigs;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** A new fleet on a real hub, with an operator of its own in this process. */
public final class TestFleet implements AutoCloseable {
  public static final Duration TIMEOUT =
      Duration.ofSeconds(Long.getLong("fleetwarden.patience", 60));

  private final TestCluster hub;
  private final KubeConnection connection;
  private final String name;
  private final List<String> flags;
  private Operator operator;

  private TestFleet(TestCluster hub, String... flags) {
    this.hub = hub;
    this.flags = new ArrayList<>(List.of(flags));
    connection =
        KubeConnection.open(
            Kubeconfigs.untrusted(
                hub.kubeconfig(TestCluster.TESTER, "system:masters").getBytes(UTF_8), null));
    name = TestCluster.uniqueName("fleet");
    new SystemNamespace(name).ensure(connection);
  }

  /** On the shared hub; the flags are those of {@code run}, and override the defaults here. */
  public static TestFleet start(String... flags) {
    return on(TestClusters.hub(), flags).startOperator();
  }

  /** With no operator yet. */
  public static TestFleet on(TestCluster hub, String... flags) {
    return new TestFleet(hub, flags);
  }

  public String name() {
    return name;
  }

  public TestCluster hub() {
    return hub;
  }

  /** To the hub, as the tester. */
  public KubeConnection connection() {
    return connection;
  }

  public Operator operator() {
    return operator;
  }

  /** What follows {@code run} for this fleet's operator. */
  public List<String> runFlags() {
    var all =
        new ArrayList<>(
            List.of(
                "--kubeconfig=" + hub.kubeconfigFile(),
                "--namespaces=" + name,
                "--http-address=127.0.0.1:0"));
    all.addAll(flags);
    return all;
  }

  /** For the next operator to start. */
  public void addFlag(String flag) {
    flags.add(flag);
  }

  public TestFleet startOperator() {
    operator =
        Operator.start(
            RunOptions.parse(runFlags()),
            TestCli.terminal(Map.of(), "", Writer.nullWriter(), Writer.nullWriter()));
    eventually(() -> assertThat(operator.isReady()).as("the operator is ready").isTrue());
    return this;
  }

  public void stopOperator() {
    if (operator != null) {
      operator.close();
      operator = null;
    }
  }

  public void restartOperator() {
    stopOperator();
    startOperator();
  }

  /** Labels are written as {@code env=prod}. It does not wait. */
  public void enrol(String member, TestCluster cluster, String... labels) {
    enrol(member, cluster.kubeconfig(), labels);
  }

  public void enrol(String member, String kubeconfig, String... labels) {
    putKubeconfig(member + "-kubeconfig", kubeconfig);
    var resource = new MemberCluster();
    resource.getMetadata().setName(member);
    resource
        .getMetadata()
        .setLabels(
            Stream.of(labels)
                .map(label -> label.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
    resource.setSpec(MemberClusterSpec.forSecret(member + "-kubeconfig"));
    connection.send(ApiRequest.apply(path("MemberCluster", member), resource));
  }

  public void putKubeconfig(String secret, String kubeconfig) {
    var object =
        new SecretBuilder()
            .withNewMetadata()
            .withName(secret)
            .endMetadata()
            .addToData("value", Base64.getEncoder().encodeToString(kubeconfig.getBytes(UTF_8)))
            .build();
    connection.send(ApiRequest.apply(ApiResource.SECRETS.object(name, secret), object));
  }

  /** Applies YAML documents of our own kinds, which need no {@code apiVersion}, in this fleet. */
  public void apply(String yaml) {
    try (var documents =
        new YAMLMapper().readerFor(ObjectNode.class).<ObjectNode>readValues(yaml)) {
      for (var document : documents.readAll()) {
        document.putIfAbsent("apiVersion", document.textNode(Api.GROUP + "/" + Api.VERSION));
        connection.send(
            ApiRequest.apply(
                path(document.path("kind").asText(), document.at("/metadata/name").asText()),
                document));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A merge patch, written as YAML or JSON. */
  public void patch(String kind, String object, String patch) {
    try {
      connection.send(ApiRequest.mergePatch(path(kind, object), new YAMLMapper().readTree(patch)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** It does not wait. */
  public void delete(String kind, String object) {
    connection.send(ApiRequest.delete(path(kind, object)));
  }

  /** A missing node if there is no such object. */
  public JsonNode get(String kind, String object) {
    return connection.find(ApiRequest.get(path(kind, object))).orElse(Json.MAPPER.missingNode());
  }

  /** Waits until the current generation has this Ready reason, and returns the status. */
  public JsonNode awaitReason(String kind, String object, String reason) {
    var last = new AtomicReference<JsonNode>();
    eventually(
        () -> {
          var found = get(kind, object);
          var status = found.path("status");
          last.set(status);
          assertThat(
                  ready(status).path("reason").asText()
                      + " at "
                      + status.path("observedGeneration"))
              .as("%s/%s: %s", kind, object, status)
              .isEqualTo(reason + " at " + found.at("/metadata/generation"));
        });
    return last.get();
  }

  public void awaitGone(String kind, String object) {
    eventually(
        () ->
            assertThat(get(kind, object).isMissingNode())
                .as(() -> get(kind, object).toString())
                .isTrue());
  }

  /** The Ready condition of a status. */
  public static JsonNode ready(JsonNode status) {
    return status
        .path("conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals("Ready"))
        .findFirst()
        .orElse(Json.MAPPER.missingNode());
  }

  /** The events on an object, each as {@code Reason: message}. */
  public List<String> events(String object) {
    var request =
        ApiRequest.get(new ApiResource("", "v1", "events", true).collection(name))
            .with("fieldSelector", "involvedObject.name=" + object);
    return connection
        .send(request)
        .path("items")
        .valueStream()
        .map(event -> event.path("reason").asText() + ": " + event.path("message").asText())
        .toList();
  }

  /** Runs a command against this hub and fleet. */
  public Command.Result cli(String... arguments) {
    return TestCli.run(
        Stream.concat(
                Stream.of("--kubeconfig", hub.kubeconfigFile().toString(), "-n", name),
                Stream.of(arguments))
            .toArray(String[]::new));
  }

  public static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(TIMEOUT)
        .pollDelay(Duration.ZERO)
        // Most waits are short, and a long one should not keep a core busy.
        .pollInterval((polls, _) -> Duration.ofMillis(Math.min(10L * polls, 100)))
        .pollInSameThread()
        .untilAsserted(assertion);
  }

  /** Stops the operator. Members keep what they were given. */
  @Override
  public void close() {
    stopOperator();
    connection.close();
  }

  private List<String> path(String kind, String object) {
    var plural = kind.toLowerCase(Locale.ROOT).replaceAll("y$", "ie") + "s";
    return new ApiResource(Api.GROUP, Api.VERSION, plural, true).object(name, object);
  }
}
