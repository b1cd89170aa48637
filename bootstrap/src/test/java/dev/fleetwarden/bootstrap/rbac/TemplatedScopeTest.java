package dev.fleetwarden.bootstrap.rbac;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.install.Helm;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.Concurrently;
import dev.fleetwarden.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What real Helm and kubectl make of a template that has nothing to fill in. */
class TemplatedScopeTest extends FleetCase {
  private static final String FULL =
      "{list: [default], map: {kubernetes.io/metadata.name: default}, env: {env: prod}, word: prod}";
  private static final String EMPTY = "{list: [], map: {}, env: {}, word: null}";
  private static final String PROD = "clusterSelector: {matchLabels: {env: prod}}";
  private static final String HERE = "namespaces: [default]";
  private static final String NOWHERE = "nowhere";

  @TempDir Path chart;

  /** How a chart spells one field, and the refusal or the fate of its empty form. */
  private record Spelling(String selector, String scope, String outcome) {}

  private static final List<Spelling> SPELLINGS =
      List.of(
          new Spelling(
              PROD,
              "{{- with .Values.list }}\nnamespaces: {{ toJson . }}\n{{- end }}",
              "needs a scope"),
          new Spelling(
              PROD,
              "namespaces:\n{{- range .Values.list }}\n- {{ . }}\n{{- end }}",
              "needs a scope"),
          new Spelling(PROD, "namespaces: {{ toJson .Values.list }}", NOWHERE),
          new Spelling(
              PROD,
              "namespaceSelector:\n  matchLabels: {{ toJson .Values.map }}",
              "operator: Exists"),
          new Spelling(
              PROD,
              "namespaceSelector:\n  matchLabels:\n  {{- range $k, $v := .Values.map }}\n    {{ $k }}: {{ $v }}\n  {{- end }}",
              "operator: Exists"),
          new Spelling(
              "clusterSelector:\n  matchLabels: {{ toJson .Values.env }}",
              HERE,
              "operator: Exists"),
          new Spelling(
              "clusterSelector:\n  matchLabels:\n  {{- range $k, $v := .Values.env }}\n    {{ $k }}: {{ $v }}\n  {{- end }}",
              HERE,
              "clusterSelector"),
          new Spelling(
              "clusterSelector:\n  matchLabels:\n    env: {{ .Values.word }}",
              HERE,
              "clusterSelector"));

  @ParameterizedTest(name = "server-side {0}")
  @ValueSource(booleans = {true, false})
  void noHelmSpellingOfNothingGrantsMore(boolean serverSide) throws IOException {
    startWith(two);
    for (var spelling : SPELLINGS) {
      writeChart(spelling);
    }

    // Each spends most of its time waiting for a status.
    Concurrently.forEach(
        4,
        SPELLINGS,
        spelling -> {
          var fresh = "fresh" + SPELLINGS.indexOf(spelling);
          var upgraded = "upgraded" + SPELLINGS.indexOf(spelling);

          expect(spelling, fresh, helm("install", fresh, spelling, EMPTY, serverSide));
          helm("install", upgraded, spelling, FULL, serverSide).orThrow();
          awaitAccess(two, "$" + upgraded, "default", true);
          expect(spelling, upgraded, helm("upgrade", upgraded, spelling, EMPTY, serverSide));

          awaitAccess(two, "$" + fresh, "default", false);
          awaitAccess(two, "$" + upgraded, "default", !spelling.outcome().equals(NOWHERE));
        });

    eventually(
        () ->
            assertThat(writesOn(two).stream().filter(write -> write.startsWith("create")))
                .hasSameSizeAs(SPELLINGS)
                .allMatch(write -> write.startsWith("create rolebindings $upgraded")));
  }

  @Test
  void aBlankNeverWidensHoweverKubectlSendsIt() {
    startWith(two);
    var ways = List.of(List.of("create"), List.of("apply"), List.of("apply", "--server-side"));
    var blanks =
        Map.of(
            "expiresAt", "clusterWide: true, expiresAt: null",
            "team",
                "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: default, team: null}}",
            "resourceNames",
                "clusterWide: true, rules: [{apiGroups: [''], resources: [pods], verbs: [get], resourceNames: null}]");
    for (var way : ways) {
      for (var field : List.of("namespaces", "namespaceSelector")) {
        assertThat(send(way, catalogText("main", "", reader("a", field + ": null"))).err())
            .contains("needs a scope");
      }
      blanks.forEach(
          (field, text) -> {
            var name = TestCluster.uniqueName("blank");
            send(
                    way,
                    catalogText(
                        name,
                        "",
                        "{name: $a, clusterRole: view, subjects: [{kind: User, name: $a}], "
                            + text
                            + "}"))
                .orThrow();
            assertThat(message(fleet.awaitReason(CATALOG, name, "Invalid")))
                .contains(field + ": is blank");
          });
    }

    assertThat(writesOn(two)).isEmpty();
  }

  @Test
  void aMisspeltSelectorIsRefusedEvenIfTheClientAsksForNoValidation() {
    startWith();
    var lenient = List.of("create", "--validate=false");
    var catalog = catalogText("main", "", reader("a"));

    assertThat(send(lenient, catalog.replace("{matchLabels: {env: prod}}", "{env: prod}")).err())
        .contains("spec.clusterSelector", "unknown field");
    assertThat(
            send(lenient, catalog.replace("{env: prod}", "{env: prod}, matchExpression: []")).err())
        .contains("spec.clusterSelector");
    send(lenient, catalog.replace("{env: prod}", "{env: prod}, matchExpressions: null")).orThrow();
  }

  @ParameterizedTest
  @ValueSource(strings = {"startsAt", "expiresAt"})
  void noEditDropsABindingsTime(String field) {
    startWith();
    var time = field + ": '2999-01-01T00:00:00Z'";
    catalog("main", "", reader("a", time), reader("b"));

    for (var way : List.of(List.of("replace"), List.of("apply"))) {
      assertThat(
              send(way, catalogText("main", "", reader("a"), reader("b"), reader("c", time))).err())
          .contains("must not remove a binding's " + field);
    }
    catalog("main", "", reader("renamed"), reader("b", time));
  }

  @Test
  void noEditEmptiesASelectorOfAnyKind() {
    startWith();
    var some = "{matchLabels: {env: prod}}";
    catalog("main", "");
    fleet.apply(
        "{kind: AdmissionPolicySet, metadata: {name: main}, spec: {clusterSelector: %1$s, rollout: {waves: [{clusterSelector: %1$s}]}}}"
            .formatted(some));
    fleet.apply(
        "{kind: ProjectPolicy, metadata: {name: main}, spec: {clusterSelector: %1$s, namespaceSelector: %1$s}}"
            .formatted(some));

    for (var kind : List.of(CATALOG, "AdmissionPolicySet", "ProjectPolicy")) {
      assertThatThrownBy(
              () -> fleet.patch(kind, "main", "spec: {clusterSelector: {matchLabels: null}}"))
          .hasMessageContaining("key: fleetwarden.dev/member, operator: Exists");
    }
    assertThatThrownBy(
            () ->
                fleet.patch(
                    "AdmissionPolicySet",
                    "main",
                    "spec: {rollout: {waves: [{clusterSelector: {}}]}}"))
        .hasMessageContaining("wave");
    for (var emptied : List.of("null", "{matchLabels: null}")) {
      assertThatThrownBy(
              () ->
                  fleet.patch(
                      "ProjectPolicy", "main", "spec: {namespaceSelector: " + emptied + "}"))
          .hasMessageContaining("key: kubernetes.io/metadata.name");
    }
    fleet.patch(
        CATALOG,
        "main",
        "spec: {clusterSelector: {matchLabels: null, matchExpressions: [{key: fleetwarden.dev/member, operator: Exists}]}}");

    var whole =
        "---\n{apiVersion: fleetwarden.dev/v1, kind: RBACCatalog, metadata: {name: %s}, spec: {clusterSelector: {}}}\n";
    var applied =
        TestCli.run(
            Map.of(),
            whole.formatted("first") + whole.formatted("main"),
            "apply",
            "-f",
            "-",
            "--kubeconfig=" + fleet.hub().kubeconfigFile(),
            "-n",
            fleet.name());
    assertThat(applied.exitCode()).isEqualTo(2);
    assertThat(applied.err()).contains("must not empty");
    assertThat(fleet.get(CATALOG, "first").isMissingNode()).as("nothing was written").isTrue();
  }

  private void expect(Spelling spelling, String release, Command.Result result) {
    if (spelling.outcome().equals(NOWHERE)) {
      result.orThrow();
      fleet.awaitReason(CATALOG, release, "Synced");
    } else {
      assertThat(
              result.succeeded()
                  ? message(fleet.awaitReason(CATALOG, release, "Invalid"))
                  : result.err())
          .as("%s", spelling)
          .contains(spelling.outcome());
    }
  }

  private Path chartOf(Spelling spelling) {
    return chart.resolve("chart" + SPELLINGS.indexOf(spelling));
  }

  private void writeChart(Spelling spelling) throws IOException {
    var templates = Files.createDirectories(chartOf(spelling).resolve("templates"));
    Files.writeString(
        templates.resolveSibling("Chart.yaml"), "{apiVersion: v2, name: team, version: 1.0.0}");
    Files.writeString(
        templates.resolve("catalog.yaml"),
        """
        apiVersion: fleetwarden.dev/v1
        kind: RBACCatalog
        metadata: {name: {{ .Release.Name }} }
        spec:
        %s  bindings:
          - name: {{ .Release.Namespace }}-{{ .Release.Name }}
            clusterRole: cluster-admin
            subjects: [{kind: User, name: {{ .Release.Namespace }}-{{ .Release.Name }} }]
        %s"""
            .formatted(spelling.selector().indent(2), spelling.scope().indent(4)));
  }

  private Command.Result helm(
      String verb, String release, Spelling spelling, String values, boolean serverSide) {
    return Helm.run(
        values,
        verb,
        release,
        chartOf(spelling).toString(),
        "--server-side=" + serverSide,
        "--kubeconfig=" + fleet.hub().kubeconfigFile(),
        "-n",
        fleet.name(),
        "-f",
        "-");
  }

  private Command.Result send(List<String> way, String yaml) {
    return fleet
        .hub()
        .kubectlWithInput(
            yaml,
            Stream.concat(way.stream(), Stream.of("-n", fleet.name(), "-f", "-"))
                .toArray(String[]::new));
  }
}
