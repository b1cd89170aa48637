package dev.fleetwarden.kubeclient.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fleetwarden.domain.rights.Impersonation;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import okhttp3.Headers;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A real API server, behind a proxy that holds the credential and may spoil the headers. */
class RelayClientTest {
  private static final TestCluster CLUSTER = TestClusters.member(1);
  private static final String USER = "Impersonate-User";
  private static final String GROUP = "Impersonate-Group";
  private static final String SECRETS = "/api/v1/namespaces/default/secrets";
  private static final Map<String, Consumer<Headers.Builder>> HABITS =
      Map.of(
          "drops all", headers -> headers.removeAll(USER).removeAll(GROUP),
          "drops groups", headers -> headers.removeAll(GROUP),
          "keeps one group", headers -> headers.set(GROUP, headers.get(GROUP)),
          "adds a group", headers -> headers.add(GROUP, "system:masters"));

  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
  private final List<String> forwarded = new CopyOnWriteArrayList<>();
  @AutoClose private final RawServer proxy = new RawServer(this::forward);
  @AutoClose private final KubeConnection upstream = KubeFixtures.open(CLUSTER.kubeconfig());
  private volatile Consumer<Headers.Builder> habit = _ -> {};
  private volatile boolean keepsAlive = true;
  private final RelayClient relay =
      new RelayClient(KubeFixtures.access(proxy.kubeconfig()), now::get);

  RelayClientTest() throws IOException {}

  @Test
  void aUserIsProvenOnceAMinuteOnEachConnection() throws IOException {
    assertThat(status()).isEqualTo(new Impersonation.Proven());
    forwarded.clear();

    assertThat(send(as("ann"))).contains("403", "ann");
    send(as("ann"));
    send(as("bob"));
    now.set(Instant.EPOCH.plusSeconds(60));
    send(as("ann"));

    assertThat(forwarded)
        .containsExactly(
            "selfsubjectreviews",
            "secrets",
            "secrets",
            "selfsubjectreviews",
            "secrets",
            "selfsubjectreviews",
            "secrets");
    assertThat(proxy.requests.stream().skip(1).map(RawServer.Exchange::socket).distinct())
        .hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "drops all, Impersonate-User",
    "drops groups, Impersonate-Group",
    "keeps one group, Impersonate-Group",
    "adds a group, Impersonate-Group"
  })
  void nothingIsSentThroughAProxyThatSpoilsImpersonation(String name, String header) {
    habit = HABITS.get(name);

    assertThatThrownBy(() -> send(as("ann")))
        .isInstanceOf(ImpersonationFailed.class)
        .hasMessageContaining(header);
    assertThat(forwarded).doesNotContain("secrets");
    assertThat(status())
        .isInstanceOfSatisfying(
            Impersonation.Unproven.class,
            unproven -> assertThat(unproven.cause()).contains(header));
  }

  @Test
  void aProxyThatComesBackWithOtherHabitsIsCaughtAtOnce() throws IOException {
    send(as("ann"));
    habit = HABITS.get("drops all");
    proxy.hangUpAfterLastRequest();

    assertThatThrownBy(() -> send(as("ann"))).isInstanceOf(ImpersonationFailed.class);
    assertThat(forwarded).containsOnlyOnce("secrets");
  }

  @Test
  void aProxyThatChangesOnAnOpenConnectionIsCaughtWithinAMinuteAndThenForEveryone()
      throws IOException {
    send(as("ann"));
    now.set(Instant.EPOCH.plusSeconds(59));
    send(as("bob"));
    habit = HABITS.get("drops all");
    now.set(Instant.EPOCH.plusSeconds(60));
    forwarded.clear();

    assertThatThrownBy(() -> send(as("ann"))).isInstanceOf(ImpersonationFailed.class);
    assertThatThrownBy(() -> send(as("bob"))).isInstanceOf(ImpersonationFailed.class);
    assertThat(forwarded).doesNotContain("secrets");
  }

  @ParameterizedTest
  @ValueSource(strings = {"websocket", "SPDY/3.1"})
  void upgradesAreProvenApart(String protocol) throws IOException {
    var upgrade = as("ann").header("Connection", "Upgrade").header("Upgrade", protocol);
    habit =
        headers -> {
          if (headers.get("Upgrade") != null) {
            HABITS.get("drops all").accept(headers);
          }
        };
    assertThat(send(as("ann"))).contains("403");
    assertThatThrownBy(() -> send(upgrade))
        .isInstanceOf(ImpersonationFailed.class)
        .hasMessageContaining("upgrades");
    assertThat(forwarded).containsOnlyOnce("secrets");

    habit = _ -> {};
    assertThat(send(upgrade)).contains("403", "ann", "secrets");
  }

  @Test
  void aCredentialForSomeNamesServesThoseAndTellsTheRestWhy() throws IOException {
    var hub = TestCluster.uniqueName("hub");
    CLUSTER.apply(
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: %1$s}
        rules: [{apiGroups: [''], verbs: [impersonate], resources: [users, groups], resourceNames: [zoë, sre, shop]}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: %1$s}
        roleRef: {kind: ClusterRole, name: %1$s}
        subjects: [{kind: User, name: %1$s}]
        """
            .formatted(hub));
    try (var limited = KubeFixtures.open(CLUSTER.kubeconfig(hub))) {
      var direct = new RelayClient(limited.access(), now::get);
      var url = limited.access().server() + SECRETS;
      await()
          .untilAsserted(
              () ->
                  assertThat(send(direct, as("zoë").url(url)))
                      .contains("403", "zoë", "cannot list"));
      var upgrade =
          as("zoë").url(url).header("Connection", "Upgrade").header("Upgrade", "websocket");
      assertThat(send(direct, upgrade)).contains("403", "zoë", "secrets");
      assertThat(send(direct, as("bob").url(url))).contains("403", "cannot impersonate");
      assertThat(ImpersonationReview.of(limited)).contains(new Impersonation.Proven());
    }
  }

  @Test
  void aProxyThatKeepsNoConnectionAliveStillServes() throws IOException {
    keepsAlive = false;
    assertThat(send(as("ann"))).contains("403", "ann", "secrets");
  }

  @Test
  void aWriteDoesNotFailOnASocketThatWasClosedWhileItRested() throws IOException {
    send(as("ann"));
    proxy.hangUpAfterLastRequest();
    await().during(Duration.ofMillis(1100)).until(() -> forwarded.size() == 2);

    assertThat(send(as("ann").post(new OneShotBody(new byte[0], null))))
        .contains("403", "cannot create");
  }

  @Test
  void aRequestThatNamesNoUserIsNotSent() {
    assertThatThrownBy(() -> send(as("ann").removeHeader(USER)))
        .isInstanceOf(ImpersonationFailed.class);
    assertThat(forwarded).isEmpty();
  }

  private Impersonation status() {
    try (var connection = KubeFixtures.open(proxy.kubeconfig())) {
      return ImpersonationReview.of(connection).orElseThrow();
    }
  }

  private Request.Builder as(String user) {
    var headers =
        new Headers.Builder().addUnsafeNonAscii(USER, user).add(GROUP, "shop").add(GROUP, "sre");
    return new Request.Builder()
        .url("http://127.0.0.1:" + proxy.port() + SECRETS)
        .headers(headers.build());
  }

  private String send(Request.Builder request) throws IOException {
    return send(relay, request);
  }

  private static String send(RelayClient client, Request.Builder request) throws IOException {
    try (var answer = client.newCall(request.build()).execute()) {
      return answer.code() + " " + answer.body().string();
    }
  }

  private void forward(RawServer.Exchange exchange) throws IOException {
    var headers = new Headers.Builder();
    for (var name : List.of(USER, GROUP, "Upgrade")) {
      Stream.ofNullable(exchange.headers().get(name))
          .flatMap(String::lines)
          .forEach(value -> headers.add(name, value));
    }
    habit.accept(headers);
    var body =
        exchange.method().equals("POST")
            ? RequestBody.create("{}", okhttp3.MediaType.get("application/json"))
            : null;
    var request =
        new Request.Builder()
            .url(upstream.access().server() + exchange.target())
            .headers(headers.removeAll("Upgrade").build())
            .method(exchange.method(), body);
    forwarded.add(exchange.target().replaceFirst(".*/", ""));
    try (var answer = upstream.http().newCall(request.build()).execute()) {
      exchange.send(
          answer.code(),
          answer.body().string(),
          "Connection: " + (keepsAlive ? "keep-alive" : "close"));
    }
  }
}
