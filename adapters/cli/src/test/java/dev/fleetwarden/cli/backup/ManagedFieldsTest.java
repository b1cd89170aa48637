package dev.fleetwarden.cli.backup;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManagedFieldsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'f:a': {}}          | {'f:a': {}}          | {'f:a': {}}
          {'f:a': {}}          | {'f:b': {}}          | {'f:a': {}, 'f:b': {}}
          {'f:a': {'f:x': {}}} | {'f:a': {'f:y': {}}} | {'f:a': {'f:x': {}, 'f:y': {}}}
          {'f:a': {}}          | {'f:a': {'f:x': {}}} | {'f:a': {'.': {}, 'f:x': {}}}
          {'f:a': {'f:x': {}}} | {'f:a': {}}          | {'f:a': {'.': {}, 'f:x': {}}}
          """)
  void aManagerGetsWhatItHadInTheBackupAndKeepsWhatItHasOnTheHub(
      String backedUp, String stored, String both) throws IOException {
    assertThat(ManagedFields.handedBack(applied(backedUp), applied(stored)))
        .isEqualTo(applied(both));
  }

  @Test
  void theRestoresOwnEntryGoesAndTheOperatorsStatusStays() throws IOException {
    var status = "{manager: fleetwarden, operation: Update, subresource: status}";
    var file = "{manager: kubectl, operation: Apply, fieldsV1: {'f:spec': {}}}";

    var entries =
        ManagedFields.handedBack(
            read("[" + file + "]"),
            read("[{manager: fleetwarden, operation: Update}, " + status + "]"));

    assertThat(entries).containsExactly(read(status), read(file));
  }

  private static JsonNode applied(String fields) throws IOException {
    return read("[{manager: kubectl, operation: Apply, fieldsV1: " + fields + "}]");
  }

  private static JsonNode read(String yaml) throws IOException {
    return new YAMLMapper().readTree(yaml);
  }
}
