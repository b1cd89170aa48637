package dev.fleetwarden.member.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.admission.Family;
import dev.fleetwarden.domain.admission.FeatureGate;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.Manifest;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.delivery.object.Write;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.KubernetesVersion;
import dev.fleetwarden.kubeclient.config.Kubeconfigs;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A server that replays what a real 1.34 answers, but with that one's mutating kinds at v1 too,
 * where 1.36 has them.
 */
class AdmissionDiscoveryTest {
  private static final String GROUP = "/apis/" + Family.GROUP;

  private static final Retention RETENTION = new Retention(new FleetName("fleet"), true);
  private static JsonNode recordedV1;
  private static JsonNode recordedBeta;

  private final Map<String, String> answers =
      new ConcurrentHashMap<>(
          Map.of(
              // As just after an upgrade, when a group has yet to list its new versions.
              GROUP,
              "{\"versions\": [{\"version\": \"v1alpha1\"}]}",
              GROUP + "/v1",
              bothFamilies(),
              GROUP + "/v1beta1",
              recordedBeta.toString(),
              GROUP + "/v1alpha1",
              bothFamilies()));
  private HttpServer server;
  private KubeConnection connection;
  private ApiDiscovery discovery;

  @BeforeAll
  static void recordARealServer() throws IOException {
    try (var real = TestClusters.builder("recorded").mutatingAdmission().start()) {
      recordedV1 = Json.MAPPER.readTree(real.kubectl("get", "--raw", GROUP + "/v1").orThrow());
      recordedBeta =
          Json.MAPPER.readTree(real.kubectl("get", "--raw", GROUP + "/v1beta1").orThrow());
    }
  }

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            var answer = answers.get(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(answer == null ? 503 : 200, 0);
            exchange.getResponseBody().write(requireNonNullElse(answer, "").getBytes(UTF_8));
          }
        });
    server.start();
    connection =
        KubeConnection.open(
            Kubeconfigs.untrusted(
                """
        clusters: [{name: c, cluster: {server: "http://127.0.0.1:%d"}}]
        users: [{name: u, user: {token: t}}]
        contexts: [{name: c, context: {cluster: c, user: u}}]
        """
                    .formatted(server.getAddress().getPort())
                    .getBytes(UTF_8),
                null));
    discovery = new ApiDiscovery(connection);
  }

  @AfterEach
  void stop() {
    connection.close();
    server.stop(0);
  }

  @Test
  void writesAtV1WhereItIsServed() throws IOException {
    var key = ObjectKey.of(Family.MUTATING.policies(), "p");

    var request =
        WriteRequests.of(
            new Write.Create(key, Metadata.NONE, new Manifest(Tree.Mapping.EMPTY)),
            discovery.find(key.kind()).orElseThrow());

    assertThat(request.path())
        .containsExactly("apis", Family.GROUP, "v1", "mutatingadmissionpolicies");
    assertThat(Json.parse(Json.bytes(request.body())).path("apiVersion").asText())
        .isEqualTo(Family.GROUP + "/v1");
  }

  @ParameterizedTest
  @CsvSource({
    "MutatingAdmissionPolicy, 0, OFF",
    "MutatingAdmissionPolicy, 1, ON",
    "AnotherGate, 0, ON",
    ", 0, UNKNOWN"
  })
  void theMutatingGateIsCheckedAtV1Too(String shown, int value, FeatureGate expected) {
    var sample = "kubernetes_feature_enabled{name=\"%s\",stage=\"\"} %d\n".formatted(shown, value);
    answers.put("/metrics", shown == null ? "" : sample);
    var gates = new GateWatch(connection, discovery, _ -> {});

    gates.read();

    var member =
        new Snapshot(new KubernetesVersion("v1.36.0"), Map.of(FeatureGate.KIND, gates.listing()));
    assertThat(member.find(ObjectKey.of(FeatureGate.KIND, Family.MUTATING.gate())))
        .map(LiveObject::content)
        .contains(expected);
    assertThat(member.find(ObjectKey.of(FeatureGate.KIND, Family.VALIDATING.gate()))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "101, 1, 1, the group example.com exceeds the limit of 100 versions",
    "2, 5001, 1, 'the group example.com exceeds the limit of 10,000 resources'",
    "1, 1, 254, the name of a resource exceeds the limit of 253 characters"
  })
  void discoveryHasLimits(int versions, int resources, int letters, String message) {
    var group = Json.object();
    var list = Json.object();
    for (int i = 0; i < resources; i++) {
      list.withArray("resources").addObject().put("kind", "K").put("name", "x".repeat(letters));
    }
    for (int i = 1; i <= versions; i++) {
      group.withArray("versions").addObject().put("version", "v" + i);
      answers.put("/apis/example.com/v" + i, list.toString());
    }
    answers.put("/apis/example.com", group.toString());

    assertThatThrownBy(() -> discovery.find(ResourceKind.of("example.com", "Palette")))
        .hasMessage(message);
  }

  @Test
  void eachFamilyHasItsOwnBestVersion() {
    answers.put(GROUP + "/v1", recordedV1.toString());

    assertThat(discovery.find(Family.VALIDATING.bindings()))
        .map(ApiResource::version)
        .contains("v1");
    assertThat(discovery.find(Family.MUTATING.bindings()))
        .map(ApiResource::version)
        .contains("v1beta1");
  }

  @Test
  void aFailedDiscoveryIsNeitherUnsupportedNorALesserVersion() {
    answers.remove(GROUP + "/v1");

    try (var watch =
        new KindWatch(
            Family.MUTATING.policies(), connection, discovery, RETENTION, _ -> {}, _ -> {})) {
      assertThat(watch.discover()).isEqualTo(Next.RETRY);
      assertThat(watch.listing()).isInstanceOf(Listing.Unreadable.class);
    }
  }

  @Test
  void metricsThatFailForNowSayNothingOfAGate() {
    answers.put(GROUP + "/v1", recordedV1.toString());
    var gates = new GateWatch(connection, discovery, _ -> {});

    assertThat(gates.read()).isEqualTo(Next.RETRY);
    assertThat(gates.listing()).isInstanceOf(Listing.Unreadable.class);
  }

  @Test
  void aCustomKindThatIsMissingAtFirstIsLookedForAgain() {
    answers.put("/apis/example.com/v1", "{}");
    var asked = new AtomicInteger();

    try (var watch =
        new KindWatch(
            new ResourceKind("example.com", "Palette", "v1"),
            connection,
            discovery,
            RETENTION,
            _ -> {},
            _ -> asked.incrementAndGet())) {
      watch.discover();
      assertThat(watch.listing()).isEqualTo(Listing.NOT_SERVED);
      answers.put(
          "/apis/example.com/v1",
          "{\"resources\": [{\"name\": \"palettes\", \"kind\": \"Palette\"}]}");
      watch.discover();

      assertThat(asked).hasValue(1);
      assertThat(watch.cache()).isNotNull();
    }
  }

  private static String bothFamilies() {
    JsonNode list = recordedV1.deepCopy();
    recordedBeta.path("resources").forEach(list.withArrayProperty("resources")::add);
    return list.toString();
  }
}
