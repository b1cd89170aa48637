package dev.fleetwarden.bootstrap.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.LoggingEvent;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.cli.run.LogOptions;
import dev.fleetwarden.kubeclient.resource.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.slf4j.event.KeyValuePair;

class LogLinesTest {
  private static String line(LogOptions.Format format) {
    return line(format, "zoë\nINFO \"forged\"");
  }

  private static String line(LogOptions.Format format, String object) {
    var event = new LoggingEvent();
    event.setInstant(Instant.parse("2027-01-01T09:00:00Z"));
    event.setLevel(Level.INFO);
    event.setLoggerName("audit");
    event.setMessage("create");
    event.addKeyValuePair(new KeyValuePair("object", object));
    event.addKeyValuePair(new KeyValuePair("generation", 3L));
    event.addKeyValuePair(new KeyValuePair("lost", List.of("User a, User b", "Group \"c\"\n")));
    return new String(new LogLines(format).encode(event), UTF_8);
  }

  @Test
  void aNameCannotForgeALineOfText() {
    assertThat(line(LogOptions.Format.TEXT))
        .isEqualTo(
            "2027-01-01T09:00:00Z INFO audit: create object=\"zoë\\nINFO \\\"forged\\\"\" generation=3"
                + " lost=[\"User a, User b\",\"Group \\\"c\\\"\\n\"]\n");
  }

  @Test
  void jsonHasTheFieldsAtTheTopLevel() throws IOException {
    var text = line(LogOptions.Format.JSON);
    var fields = Json.MAPPER.readTree(text);

    assertThat(text).hasLineCount(1);
    assertThat(fields.path("object").textValue()).isEqualTo("zoë\nINFO \"forged\"");
    assertThat(fields.path("generation").numberValue()).isEqualTo(3);
    assertThat(fields.path("lost"))
        .extracting(JsonNode::textValue)
        .containsExactly("User a, User b", "Group \"c\"\n");
    assertThat(fields.path("message").textValue()).isEqualTo("create");
  }

  @Test
  void aBackslashCannotForgeAField() {
    assertThat(line(LogOptions.Format.TEXT, "a\\\" user=bob"))
        .contains(" object=\"a\\\\\\\" user=bob\" generation=3");
  }
}
