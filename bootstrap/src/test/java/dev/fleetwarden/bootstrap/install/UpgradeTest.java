package dev.fleetwarden.bootstrap.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.access.PublicEndpoint;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeserver.Ports;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs this build's operator on what each release left behind, and calls the routes it served. */
class UpgradeTest {

  private static final String USER = "zoë";
  private static final BearerToken TOKEN = BearerToken.from(new byte[BearerToken.ENTROPY_BYTES]);

  @ParameterizedTest
  @MethodSource(Releases.EACH)
  void whatIsOnAMemberNeedsNoWriteAndIsStillOurs(Path release) throws IOException {
    var member = TestClusters.member(2);
    try (var fleet = TestFleet.start()) {
      var objects = objectsFor(fleet, release);
      member.apply(objects);
      var writer = TestCluster.uniqueName("upgraded");
      var mark = member.audit().mark();
      var policies = Releases.withScopes(Files.readString(release.resolve("policies.yaml")));

      fleet.enrol("one", member.kubeconfig(writer, "system:masters"));
      fleet.awaitReason("MemberCluster", "one", "Connected");
      fleet.apply(policies);
      var owners = Helm.documents(policies);
      owners.forEach(owner -> fleet.awaitReason(kindOf(owner), nameOf(owner), "Synced"));
      assertThat(member.audit().writesSince(mark, writer)).isEmpty();

      owners.forEach(owner -> fleet.delete(kindOf(owner), nameOf(owner)));
      owners.forEach(owner -> fleet.awaitGone(kindOf(owner), nameOf(owner)));
      TestFleet.eventually(
          () ->
              assertThat(member.audit().writesSince(mark, writer))
                  .hasSameSizeAs(Helm.documents(objects)));
      assertThat(present(member, objects)).isEmpty();
    }
  }

  /** With no catalog, only the marks can say that the binding is ours and when it ends. */
  @ParameterizedTest
  @MethodSource(Releases.EACH)
  void anExpiryOnAMemberIsStillKept(Path release) throws IOException {
    var member = TestClusters.member(2);
    try (var fleet = TestFleet.start()) {
      var objects =
          objectsFor(fleet, release).replace("2126-", "2026-").replace("released-", "lapsed-");
      member.apply(objects);
      var lasting = new ArrayList<>(present(member, objects));
      assertThat(lasting.remove("clusterrolebinding.rbac.authorization.k8s.io/lapsed-oncall"))
          .isTrue();

      fleet.enrol("one", member);

      TestFleet.eventually(() -> assertThat(present(member, objects)).isEqualTo(lasting));
      member.kubectlWithInput(objects, "delete", "--ignore-not-found", "-f", "-").orThrow();
    }
  }

  @ParameterizedTest
  @MethodSource(Releases.EACH)
  void aSignInStillStandsAndEachRouteAnswersAsItDid(Path release, @TempDir Path files)
      throws IOException {
    var site = LoopbackSite.create(files, Ports.take(), List.of());
    Files.writeString(
        site.htpasswd(), USER + ":{SHA}" + Base64.getEncoder().encodeToString(new byte[20]));
    try (var fleet = TestFleet.on(TestClusters.hub(), site.flags().toArray(String[]::new))) {
      var secret = Helm.documents(Files.readString(release.resolve("sign-in.yaml"))).getFirst();
      var system = fleet.hub().newNamespace("system");
      fleet.connection().send(ApiRequest.post(ApiResource.SECRETS.collection(system), secret));
      fleet.addFlag("--system-namespace=" + system);
      PublicEndpoint.open(fleet.startOperator(), "one", TestClusters.member(2));
      var endpoint = new PublicEndpoint(site);

      assertThat(endpoint.owner(TOKEN)).contains(USER);

      var routes =
          Files.readAllLines(release.resolve("routes.txt")).stream()
              .filter(line -> !line.startsWith("#"))
              .toList();
      assertThat(routes).isNotEmpty();
      TestFleet.eventually(
          () ->
              assertThat(routes.stream().map(route -> answered(route, fleet, endpoint)))
                  .containsExactlyElementsOf(routes));
    }
  }

  /** The line of routes.txt, with the status that this build gives. */
  private static String answered(String route, TestFleet fleet, PublicEndpoint endpoint) {
    var words = route.split(" ", -1);
    var origin =
        words[0].equals("probes")
            ? "http://127.0.0.1:" + fleet.operator().httpPort()
            : endpoint.site().url().origin();
    var path = words[2].replace("FLEET/MEMBER", fleet.name() + "/one");
    return String.join(
        " ", words[0], words[1], words[2], "" + endpoint.status(TOKEN, words[1], origin + path));
  }

  /** The fleet's name is part of the marks, and each test has a fleet of its own. */
  static String objectsFor(TestFleet fleet, Path release) throws IOException {
    return Files.readString(release.resolve("member.yaml"))
        .replace("/fleet/", "/" + fleet.name() + "/")
        .replace(": fleet\n", ": " + fleet.name() + "\n");
  }

  private static List<String> present(TestCluster member, String objects) {
    return member
        .kubectlWithInput(objects, "get", "--ignore-not-found", "-o", "name", "-f", "-")
        .orThrow()
        .lines()
        .toList();
  }

  private static String kindOf(JsonNode object) {
    return object.path("kind").asText();
  }

  private static String nameOf(JsonNode object) {
    return object.at("/metadata/name").asText();
  }
}
