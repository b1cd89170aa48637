package dev.fleetwarden.cli.review;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.application.delivery.Contact;
import dev.fleetwarden.application.review.Canvass;
import dev.fleetwarden.cli.Cli;
import dev.fleetwarden.cli.Table;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.fleet.LabelSelector;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.Words;
import dev.fleetwarden.kubeclient.Json;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which members a question goes to, and how the answer is printed. */
final class SurveyOptions {
  @Mixin private final FleetOptions fleet = new FleetOptions();

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "LABELS",
      description = "Only the members with these labels.")
  private LabelSelector selector = LabelSelector.EVERYTHING;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait for members (default: 1m).")
  private Duration timeout = Duration.ofMinutes(1);

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "table, csv, markdown, json or yaml.")
  private String format = "table";

  FleetOptions fleet() {
    return fleet;
  }

  Duration timeout() {
    return timeout;
  }

  List<Contact> members(Terminal terminal, List<Member> described) {
    // A mistake in a flag is reported before any member is asked.
    output();
    return fleet.members(terminal, described, selector);
  }

  /** Prints what the members hold, names those that gave no answer, and returns the exit code. */
  <T> int print(
      Terminal terminal,
      Canvass<List<T>> found,
      List<String> columns,
      Function<T, List<List<String>>> rows,
      Function<T, ObjectNode> tree) {
    var output = output();
    if (output.isTree()) {
      var root = Json.object();
      var items = root.putArray("items");
      found
          .answers()
          .forEach(
              (member, all) ->
                  all.forEach(
                      item ->
                          items
                              .addObject()
                              .put("member", member.value())
                              .setAll(tree.apply(item))));
      var silent = root.putArray("unanswered");
      found
          .silent()
          .forEach(
              (member, why) ->
                  silent.addObject().put("member", member.value()).put("message", why));
      terminal.results(output.of(root));
    } else {
      var table = new Table(Stream.concat(Stream.of("MEMBER"), columns.stream()).toList());
      found
          .answers()
          .forEach(
              (member, all) ->
                  all.stream()
                      .flatMap(item -> rows.apply(item).stream())
                      .forEach(
                          row ->
                              table.row(
                                  Stream.concat(Stream.of(member.value()), row.stream())
                                      .toArray())));
      if (output == Output.TABLE && table.isEmpty()) {
        terminal.note("Nothing found on " + Words.count(found.answers().size(), "member") + ".");
      } else {
        output.print(table, terminal);
      }
    }
    found.silent().forEach((member, why) -> terminal.complain(member + " did not answer: " + why));
    return found.silent().isEmpty() ? Cli.DONE : Cli.FAILED;
  }

  private Output output() {
    return Output.among(
        format, Output.TABLE, Output.CSV, Output.MARKDOWN, Output.JSON, Output.YAML);
  }
}
