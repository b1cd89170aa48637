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
      useHeadersInDisplayName = true,
      textBlock =
          """
          in the backup            | restored                 | on the hub       | afterwards
          {f:a: {}}                | {f:a: {}}                | {f:b: {}}        | {f:a: {}, f:b: {}}
          {f:a: {}, f:c: {}}       | {f:a: {}}                | {f:b: {}}        | {f:a: {}, f:b: {}}
          {f:a: {f:x: {}}}         | {f:a: {f:z: {}}}         | {f:b: {}}        | {f:b: {}}
          {f:a: {f:x: {}, f:z: {}}}| {f:a: {.: {}, f:x: {}}}  | {f:a: {f:y: {}}} | {f:a: {f:x: {}, f:y: {}}}
          {f:a: {}}                | {f:a: {}}                | {f:a: {f:x: {}}} | {f:a: {.: {}, f:x: {}}}
          {f:a: {f:x: {}}}         | {f:a: {f:x: {}}}         | {f:a: {}}        | {f:a: {.: {}, f:x: {}}}
          """)
  void aManagerGetsThoseOfItsFieldsThatTheRestoreHasSetAndKeepsWhatItHas(
      String backedUp, String restored, String stored, String afterwards) throws IOException {
    var ours = "{manager: fleetwarden, operation: Update, fieldsV1: " + restored + "}";

    assertThat(ManagedFields.handedBack(entries(applied(backedUp)), entries(ours, applied(stored))))
        .isEqualTo(entries(applied(afterwards)));
  }

  @Test
  void theRestoresOwnEntryGoesAndTheOperatorsStatusStays() throws IOException {
    var ours = "{manager: fleetwarden, operation: Update, fieldsV1: {f:spec: {}}}";
    var status = "{manager: fleetwarden, operation: Update, subresource: status}";
    var file = applied("{f:spec: {}}");

    assertThat(ManagedFields.handedBack(entries(file), entries(ours, status)))
        .isEqualTo(entries(status, file));
  }

  private static String applied(String fields) {
    return "{manager: kubectl, operation: Apply, fieldsV1: " + fields + "}";
  }

  private static JsonNode entries(String... yaml) throws IOException {
    return new YAMLMapper().readTree("[" + String.join(", ", yaml) + "]");
  }
}
