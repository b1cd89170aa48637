package dev.fleetwarden.bootstrap;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Each of our log lines, with their fields. */
public final class LogCapture extends AppenderBase<ILoggingEvent> {
  // Not the root, whose appenders each operator of this process replaces as it starts.
  private final List<Logger> loggers =
      Stream.of("audit", "dev.fleetwarden")
          .map(name -> (Logger) LoggerFactory.getLogger(name))
          .toList();
  private final List<String> lines = new CopyOnWriteArrayList<>();

  public LogCapture() {
    start();
    loggers.forEach(logger -> logger.addAppender(this));
  }

  @Override
  protected void append(ILoggingEvent event) {
    lines.add(event.getFormattedMessage() + " " + event.getKeyValuePairs());
  }

  public List<String> close() {
    loggers.forEach(logger -> logger.detachAppender(this));
    return lines;
  }
}
