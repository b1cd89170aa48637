package dev.fleetwarden.bootstrap.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.api.Crds;
import dev.fleetwarden.api.admission.AdmissionPolicySetResource;
import dev.fleetwarden.api.admission.SetContent;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.application.project.IdLedgerStore;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.domain.delivery.placement.DesiredState;
import dev.fleetwarden.domain.delivery.placement.RolloutProgress;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.project.IdLedger;
import dev.fleetwarden.hub.admission.PolicySetSource;
import dev.fleetwarden.hub.project.ConfigMapIdLedgerStore;
import dev.fleetwarden.hub.runtime.HubKinds;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.testkit.TestClusters;
import dev.fleetwarden.web.metrics.Metric;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds this build to what each release promised and stored. CONTRIBUTING.md says how to add one.
 */
class LockedApiTest {
  @ParameterizedTest
  @MethodSource(Releases.EACH)
  void nothingReleasedIsGoneOrHasAnotherType(Path release) throws IOException {
    var current = PublicApi.lines();
    Files.write(
        Files.createDirectories(Helm.CHECKOUT.resolve("bootstrap/target")).resolve("api.txt"),
        current);
    assertThat(Files.readAllLines(release.resolve("api.txt")))
        .anyMatch(line -> line.startsWith("reason "))
        .filteredOn(line -> !current.contains(line))
        .as("released, and now removed or changed")
        .isEmpty();
  }

  @Test
  void aRemovedOrRetypedFieldWouldShow() {
    var crd = Crds.of(MemberCluster.class);
    var lines = new HashSet<>(PublicApi.linesOf(crd));
    var spec = crd.withObject("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties");
    spec.remove("dns");
    spec.withObject("/gateway").put("type", "string");
    lines.removeAll(PublicApi.linesOf(crd));
    assertThat(lines)
        .containsOnly(
            "field MemberCluster.spec.dns boolean", "field MemberCluster.spec.gateway boolean");
  }

  @Test
  void theManualNamesEachMetric() throws IOException {
    assertThat(Files.readString(Helm.CHECKOUT.resolve("docs/operations.md")))
        .contains(
            Stream.of(Metric.values())
                .map(metric -> metric.fullName().replace("fleetwarden_", "`") + "`")
                .toList());
  }

  @ParameterizedTest
  @MethodSource(Releases.EACH)
  void whatAReleaseStoredIsAcceptedAndReadWhole(Path release) throws IOException {
    var file = release.resolve("objects.yaml");
    Releases.withScopes(Files.readString(file));
    var stored = Helm.documents(Files.readString(file));
    var kinds =
        Files.readAllLines(release.resolve("api.txt")).stream()
            .filter(line -> line.startsWith("kind "))
            .map(line -> line.split(" ", -1)[1])
            .toList();
    try (var hub = TestClusters.builder("upgraded").start();
        var fleet = TestFleet.on(hub)) {
      var connection = fleet.connection();
      Releases.installCrds(release, hub);
      var created = new LinkedHashMap<JsonNode, HasMetadata>();
      for (var kind : kinds) {
        var type =
            PublicApi.KINDS.stream()
                .filter(each -> HasMetadata.getKind(each).equals(kind))
                .findFirst()
                .orElseThrow();
        for (var object : ofKind(stored, kind)) {
          var path = ApiResource.of(type).collection(fleet.name());
          var typed = Json.convert(connection.send(ApiRequest.post(path, object)), type);
          created.put(
              object,
              object.has("status")
                  ? connection.send(
                      ApiRequest.jsonPatch(
                          ApiResource.of(type).pathOf(typed, "status"),
                          List.of(
                              Map.of(
                                  "op", "add", "path", "/status", "value", object.get("status")))),
                      type)
                  : typed);
        }
      }
      new HubKinds(connection).install(PublicApi.KINDS);
      created.forEach(
          (object, before) -> {
            var path = ApiResource.of(before.getClass()).pathOf(before);
            var read =
                Json.tree(Json.convert(connection.send(ApiRequest.get(path)), before.getClass()));
            for (var part : List.of("spec", "status")) {
              assertThat(read.path(part).equals(LockedApiTest::byText, object.path(part)))
                  .as("%s was read as %s", object.path(part), read.path(part))
                  .isTrue();
            }
          });
      for (var ledger : ofKind(stored, "ConfigMap")) {
        connection.send(
            ApiRequest.post(ApiResource.of(ConfigMap.class).collection(fleet.name()), ledger));
        var loaded =
            (IdLedgerStore.Stored)
                new ConfigMapIdLedgerStore(connection).load(new FleetName(fleet.name()));
        assertThat(loaded.ledger().isWhole()).isTrue();
        assertThat(loaded.ledger().entries())
            .hasSize(ledger.path("data").size())
            .allSatisfy(
                (name, entry) ->
                    assertThat(valuesOf(entry))
                        .isEqualTo(
                            ledger.path("data").path(name).asText().replaceAll("[a-z-]+=", "")));
      }
      for (var revision : ofKind(stored, "ControllerRevision")) {
        hub.kubectlWithInput(revision.toString(), "-n", fleet.name(), "create", "-f", "-")
            .orThrow();
      }
      for (var object : ofKind(stored, "AdmissionPolicySet")) {
        var set =
            Json.convert(
                fleet.get("AdmissionPolicySet", object.at("/metadata/name").asText()),
                AdmissionPolicySetResource.class);
        var desiredState =
            (DesiredState.Active) new PolicySetSource(connection).intent(set).desiredState();
        assertThat(
                desiredState
                    .rollout()
                    .orElseThrow()
                    .resumed()
                    .delivered()
                    .map(RolloutProgress.PolicyRevision::revision))
            .as("the spec that waiting members are held to")
            .contains(object.at("/status/rollout/delivered").asText());
      }
    }
    for (var revision : ofKind(stored, "ControllerRevision")) {
      var content = Json.convert(revision.path("data"), SetContent.class);
      assertThatCode(content::toSet).doesNotThrowAnyException();
      // Another digest would start every rollout again.
      assertThat(revision.at("/metadata/name").asText()).endsWith(content.revision());
    }
  }

  private static String valuesOf(IdLedger.Entry entry) {
    return Stream.of(
            entry.block().stream().map(block -> block.uids() + " " + block.mcsLabel()),
            entry.reserved().stream(),
            entry.absentSince().stream())
        .flatMap(values -> values.map(Object::toString))
        .collect(Collectors.joining(" "));
  }

  /** So that an int and a long of one value are equal. */
  private static int byText(JsonNode one, JsonNode other) {
    return one.toString().compareTo(other.toString());
  }

  private static List<JsonNode> ofKind(List<JsonNode> objects, String kind) {
    var found =
        objects.stream().filter(object -> object.path("kind").asText().equals(kind)).toList();
    assertThat(found).as("stored objects of the kind " + kind).isNotEmpty();
    return found;
  }
}
