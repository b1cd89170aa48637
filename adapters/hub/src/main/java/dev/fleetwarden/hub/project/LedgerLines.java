package dev.fleetwarden.hub.project;

import dev.fleetwarden.domain.project.Block;
import dev.fleetwarden.domain.project.IdLedger;
import dev.fleetwarden.domain.project.IdSpan;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A ledger's entry as one line, such as {@code uids=1000000000/10000 mcs=s0:c1,c0}. It may also
 * have {@code reserved=SPAN,SPAN} and {@code absent-since=INSTANT}. Later releases must read this.
 */
final class LedgerLines {
  private static final Pattern LINE =
      Pattern.compile(
          "(?:uids=(\\S+) mcs=(s[0-9]+:[c0-9,]+))? ?(?:reserved=(\\S+))? ?(?:absent-since=(\\S+))?");

  private LedgerLines() {}

  static String write(IdLedger.Entry entry) {
    var line = new StringJoiner(" ");
    entry
        .block()
        .ifPresent(block -> line.add("uids=" + block.uids()).add("mcs=" + block.mcsLabel()));
    if (!entry.reserved().isEmpty()) {
      line.add(
          entry.reserved().stream()
              .sorted()
              .map(IdSpan::toString)
              .collect(Collectors.joining(",", "reserved=", "")));
    }
    entry.absentSince().ifPresent(since -> line.add("absent-since=" + since));
    return line.toString();
  }

  /** Empty for a damaged line. */
  static Optional<IdLedger.Entry> read(String line) {
    var parts = LINE.matcher(line.strip());
    if (line.isBlank() || !parts.matches()) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new IdLedger.Entry(
              Optional.ofNullable(parts.group(1))
                  .map(uids -> new Block(span(uids), parts.group(2))),
              Stream.ofNullable(parts.group(3))
                  .flatMap(spans -> Stream.of(spans.split(",", -1)))
                  .map(LedgerLines::span)
                  .collect(Collectors.toSet()),
              Optional.ofNullable(parts.group(4)).map(Instant::parse)));
    } catch (IllegalArgumentException | DateTimeParseException e) {
      return Optional.empty();
    }
  }

  private static IdSpan span(String text) {
    return IdSpan.parse(text).orElseThrow(() -> new IllegalArgumentException(text));
  }
}
