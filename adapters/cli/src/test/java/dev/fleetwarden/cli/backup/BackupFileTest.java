package dev.fleetwarden.cli.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.cli.Output;
import dev.fleetwarden.domain.backup.Backup;
import dev.fleetwarden.domain.backup.BackupRules;
import dev.fleetwarden.domain.backup.OwnerRef;
import dev.fleetwarden.domain.fleet.FleetName;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackupFileTest {
  private static final BackupRules RULES = new BackupRules(List.of());
  private static final String MEMBER =
      "{apiVersion: fleetwarden.dev/v1, kind: MemberCluster, metadata: {name: one, namespace: fleet, annotations: {by: zoë}}}";

  private static String list(String... items) throws IOException {
    return new YAMLMapper()
        .readTree("{apiVersion: v1, kind: List, items: [" + String.join(", ", items) + "]}")
        .toPrettyString();
  }

  private static Backup read(byte[] file) {
    return BackupFile.read("-", new ByteArrayInputStream(file), RULES);
  }

  private static Backup read(String file) {
    return read(file.getBytes(UTF_8));
  }

  /** The catalog with this spec, as a restore would write it. */
  private static JsonNode restored(String spec, String metadata, String status) throws IOException {
    var catalog =
        "{apiVersion: fleetwarden.dev/v1, kind: RBACCatalog, metadata: {name: a, namespace: fleet, generation: 1, %s}, spec: %s, status: {%s}}"
            .formatted(metadata, spec, status);
    return FleetObjects.json(read(list(catalog)).objects().getFirst());
  }

  private static String spec(String binding) {
    return "{clusterSelector: {}, bindings: [{name: b, clusterRole: view, " + binding + "}]}";
  }

  private static String status(String reason, String message) {
    return "observedGeneration: 1, conditions: [{type: Ready, status: 'False', reason: %s, message: '%s'}]"
        .formatted(reason, message);
  }

  private static String appliedAs(String binding) throws IOException {
    var document = new YAMLMapper().readTree("{spec: " + spec(binding) + "}");
    return "annotations: {" + Api.LAST_APPLIED + ": '" + document + "'}";
  }

  private static JsonNode yaml(String text) throws IOException {
    return new YAMLMapper().readTree(text);
  }

  @Test
  void itSaysFirstThatItHoldsCredentialsAndReadsBackWithOwnersButNoUid() throws IOException {
    var owned =
        "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: fleet, uid: u1, ownerReferences: [{apiVersion: fleetwarden.dev/v1, kind: MemberCluster, name: one, uid: u2}]}}";
    var objects = read(list(MEMBER, owned)).objects();
    var backup =
        new Backup(
            new FleetName("fleet"),
            Optional.of(Instant.EPOCH),
            objects,
            List.of("a gap"),
            List.of("a warning"));

    var text = Output.JSON.of(BackupFile.of(backup));

    assertThat(text.lines().limit(3)).anyMatch(line -> line.contains("holds credentials"));
    assertThat(text).doesNotContain("uid", "ownerReferences");
    assertThat(read(text)).isEqualTo(backup);
    assertThat(objects.getFirst().owners()).map(OwnerRef::name).containsExactly("one");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileThatWindowsSavedIsTheSame(String charset) throws IOException {
    var saved = ("\uFEFF" + list(MEMBER).replace("\n", "\r\n")).getBytes(Charset.forName(charset));
    assertThat(read(saved)).isEqualTo(read(list(MEMBER)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "manager: ''",
        "operation: Delete",
        "apiVersion: x/v9",
        "fieldsType: null",
        "fieldsV1: {spec: {}}",
        "fieldsV1: {'f:spec': 1}"
      })
  void managersThatAHubWouldSilentlyDropAreRefused(String damage) throws IOException {
    var yaml = new YAMLMapper();
    var entry =
        yaml.readTree(
            "{manager: git, operation: Apply, apiVersion: fleetwarden.dev/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {}}}");
    var file = yaml.readTree(list(MEMBER));
    file.withObjectProperty("backup")
        .put("format", 1)
        .putObject("managedFields")
        .putArray("fleetwarden.dev/v1/MemberCluster/fleet/one")
        .add(entry);
    var sound = FleetObjects.json(read(file.toString()).objects().getFirst());
    assertThat(sound.at("/metadata/managedFields")).containsExactly(entry);

    yaml.readerForUpdating(entry).readValue("{" + damage + "}");

    assertThatThrownBy(() -> read(file.toString()))
        .hasMessageContaining("backup.managedFields is damaged for items[0]");
  }

  @Test
  void whatIsNoWholeBackupOfOneFleetIsRefusedWithItsCauseAndNoneOfItsText() throws IOException {
    var whole = list(MEMBER);
    Map.of(
            "",
            "is empty",
            whole.substring(0, whole.indexOf("zoë")),
            "is cut short",
            whole + whole,
            "is not valid JSON at line",
            "token: hunter2",
            "is not valid JSON at line 1",
            "{}",
            "is no backup",
            "{\"backup\": {\"format\": 2}," + whole.substring(1),
            "has the format 2",
            list(MEMBER, MEMBER),
            "holds MemberCluster/fleet/one twice",
            list(MEMBER, MEMBER.replace("namespace: fleet", "namespace: other")),
            "this has fleet, other",
            list(
                MEMBER,
                "{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {token: 'hunter2!'}}"),
            "items[1].data.token is not base64",
            list(MEMBER, "{kind: Secret}"),
            "items[1] has no apiVersion")
        .forEach(
            (file, cause) ->
                assertThatThrownBy(() -> read(file))
                    .isInstanceOfSatisfying(
                        UserError.class, error -> assertThat(error.isBadInput()).isTrue())
                    .hasMessageContaining(cause)
                    .hasMessageNotContainingAny("hunter2", "zoë"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''                                      | clusterWide: true",
        "namespaceSelector: {matchLabels: {}}    | namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: Exists}]}",
        "namespaces: []                          | namespaces: []",
        "clusterWide: true, expiresAt: null      | clusterWide: true, expiresAt: null",
        "rules: [{verbs: [get], apiGroups: [a], resources: [b], resourceNames: []}] | clusterWide: true, rules: [{verbs: [get], apiGroups: [a], resources: [b]}]"
      })
  void aStoredBindingComesBackMeaningWhatItMeant(String stored, String expected)
      throws IOException {
    assertThat(restored(spec(stored), "", "").path("spec")).isEqualTo(yaml(spec(expected)));
  }

  @Test
  void aScopeThatWasNullGrantsNothingWhereverThatIsRecorded() throws IOException {
    var remembered =
        status("Invalid", "spec.bindings[0].namespaces: must not be empty; leave it out");
    for (var catalog :
        List.of(
            restored(spec("namespaces: null"), "", ""),
            restored(spec(""), appliedAs("namespaceSelector: null"), ""),
            restored(spec(""), "", remembered))) {
      assertThat(catalog.at("/spec/bindings/0"))
          .isEqualTo(yaml("{name: b, clusterRole: view, namespaces: []}"));
      assertThat(catalog.at("/spec/suspend").asBoolean()).isTrue();
    }
  }

  @Test
  void aBlankThatKubectlDroppedStaysInForceOnlyIfItWas() throws IOException {
    var applied = appliedAs("clusterWide: true, expiresAt: null");

    assertThat(restored(spec("clusterWide: true"), applied, status("Synced", "")).toString())
        .doesNotContain(Api.LAST_APPLIED, "suspend");
    assertThat(restored(spec("clusterWide: true"), applied, status("Invalid", "")).toString())
        .contains(Api.LAST_APPLIED);
    assertThat(restored(spec(""), appliedAs("expiresAt: null"), "").at("/spec/suspend").asBoolean())
        .isTrue();
  }

  @Test
  void aSelectorThatWasEmptyStaysTheWholeFleetAndOneThatWasNullSelectsNobodyYet()
      throws IOException {
    assertThat(restored("{clusterSelector: {matchLabels: {}}}", "", "").path("spec"))
        .isEqualTo(yaml("{clusterSelector: {}}"));
    assertThat(
            restored("{clusterSelector: {matchLabels: null}}", "", "")
                .at("/spec/suspend")
                .asBoolean())
        .isTrue();
  }
}
