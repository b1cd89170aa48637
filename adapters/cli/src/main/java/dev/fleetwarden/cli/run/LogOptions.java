package dev.fleetwarden.cli.run;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the operator's log goes, and in what form. */
public final class LogOptions {
  @Option(
      names = "--log-format",
      paramLabel = "text|json",
      description = "The form of log lines (default: text).")
  private Format format = Format.TEXT;

  @Option(
      names = "--log-level",
      paramLabel = "LEVEL",
      description =
          "debug, info, warn or error (default: info). The audit lines are always written.")
  private Level level = Level.INFO;

  @Option(
      names = "--log-file",
      paramLabel = "FILE",
      description = "Append the log to a file, in place of standard error.")
  private @Nullable Path file;

  public Format format() {
    return format;
  }

  public Level level() {
    return level;
  }

  public Optional<Path> file() {
    return Optional.ofNullable(file);
  }

  /** The forms of a line. */
  public enum Format {
    TEXT,
    JSON
  }

  /** The least that is logged. */
  public enum Level {
    DEBUG,
    INFO,
    WARN,
    ERROR
  }
}
