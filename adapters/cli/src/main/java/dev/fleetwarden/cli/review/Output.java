package dev.fleetwarden.cli.review;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.cli.Documents;
import dev.fleetwarden.cli.Table;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.fleet.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The values of {@code -o}. Each command takes some of them. */
enum Output {
  TEXT,
  TABLE,
  JSON,
  YAML,
  CSV,
  MARKDOWN;

  static Output among(String typed, Output... allowed) {
    return Arrays.stream(allowed)
        .filter(each -> each.name().equalsIgnoreCase(typed))
        .findFirst()
        .orElseThrow(
            () ->
                UserError.badInput(
                    "-o must be one of "
                        + Words.few(List.of(allowed)).toLowerCase(Locale.ROOT)
                        + ", not \""
                        + typed
                        + "\""));
  }

  boolean isTree() {
    return this == JSON || this == YAML;
  }

  String of(JsonNode tree) {
    return this == YAML ? Documents.yaml(tree) : Documents.json(tree);
  }

  void print(Table table, Terminal terminal) {
    if (this == TABLE) {
      table.print(terminal);
    } else {
      terminal.results(this == CSV ? table.csv() : table.markdown());
    }
  }
}
