package dev.fleetwarden.bootstrap.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.encoder.EncoderBase;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.cli.run.LogOptions;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.kubeclient.resource.Json;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.KeyValuePair;

/** One line for each event, with its fields at the top level. No user's text can forge another. */
final class LogLines extends EncoderBase<ILoggingEvent> {
  private final LogOptions.Format format;

  LogLines(LogOptions.Format format) {
    this.format = format;
  }

  @Override
  public byte[] encode(ILoggingEvent event) {
    var fields = requireNonNullElse(event.getKeyValuePairs(), List.<KeyValuePair>of());
    var trace = Optional.ofNullable(event.getThrowableProxy()).map(ThrowableProxyUtil::asString);
    var line =
        switch (format) {
          case TEXT -> text(event, fields, trace);
          case JSON -> json(event, fields, trace);
        };
    return (line + "\n").getBytes(UTF_8);
  }

  private static String text(
      ILoggingEvent event, List<KeyValuePair> fields, Optional<String> trace) {
    var logger = event.getLoggerName();
    var line =
        new StringBuilder()
            .append(time(event))
            .append(' ')
            .append(event.getLevel())
            .append(' ')
            .append(logger, logger.lastIndexOf('.') + 1, logger.length())
            .append(": ")
            .append(Words.printable(event.getFormattedMessage()));
    for (var field : fields) {
      line.append(' ').append(field.key).append('=').append(text(field.value));
    }
    trace.stream()
        .flatMap(String::lines)
        .forEach(frame -> line.append("\n    ").append(Words.printable(frame.strip())));
    return line.toString();
  }

  private static String text(@Nullable Object field) {
    if (field instanceof Collection<?> items) {
      return Words.printable(array(items).toString());
    }
    var text = String.valueOf(field);
    // A backslash is escaped too, or one before a quotation mark would end the value early.
    var value = Words.printable(text.replace("\\", "\\\\"));
    return text.contains(" ") || text.contains("\"") || text.contains("\\")
        ? '"' + value.replace("\"", "\\\"") + '"'
        : value;
  }

  /** Also in a line of text, where a comma in a name must not make two of it. */
  private static JsonNode array(Collection<?> items) {
    return Json.tree(items.stream().map(String::valueOf).toList());
  }

  private static String json(
      ILoggingEvent event, List<KeyValuePair> fields, Optional<String> trace) {
    var line =
        Json.object()
            .put("time", time(event))
            .put("level", event.getLevel().toString())
            .put("logger", event.getLoggerName())
            .put("message", event.getFormattedMessage());
    for (var field : fields) {
      if (field.value instanceof Long || field.value instanceof Integer) {
        line.put(field.key, ((Number) field.value).longValue());
      } else if (field.value instanceof Collection<?> items) {
        line.set(field.key, array(items));
      } else {
        line.put(field.key, String.valueOf(field.value));
      }
    }
    trace.ifPresent(text -> line.put("trace", text));
    return line.toString();
  }

  private static String time(ILoggingEvent event) {
    return Instant.ofEpochMilli(event.getTimeStamp()).toString();
  }

  @Override
  public byte[] headerBytes() {
    return new byte[0];
  }

  @Override
  public byte[] footerBytes() {
    return new byte[0];
  }
}
