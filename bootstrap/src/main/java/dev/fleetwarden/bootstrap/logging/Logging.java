package dev.fleetwarden.bootstrap.logging;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.FileAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.spi.ContextAwareBase;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.cli.run.LogOptions;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logback, set up in code. Commands log only defects; the operator then sets its own level. */
public final class Logging extends ContextAwareBase implements Configurator {
  @Override
  public ExecutionStatus configure(LoggerContext context) {
    route(context, console(), LogOptions.Format.TEXT, Level.ERROR);
    LibraryOutput.captureJavaLogging();
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  public static synchronized void configure(LogOptions options) {
    var context = (LoggerContext) LoggerFactory.getILoggerFactory();
    var appender = options.file().map(Logging::file).orElseGet(Logging::console);
    route(context, appender, options.format(), Level.toLevel(options.level().name()));
    context.getLogger("audit").setLevel(Level.INFO);
    if (!appender.isStarted()) {
      throw UserError.badInput("cannot write the log to " + options.file().orElseThrow());
    }
    LibraryOutput.captureUncaughtExceptions();
    LibraryOutput.captureStandardError(
        options.format() == LogOptions.Format.JSON && options.file().isEmpty());
  }

  private static void route(
      LoggerContext context,
      OutputStreamAppender<ILoggingEvent> appender,
      LogOptions.Format format,
      Level level) {
    appender.setContext(context);
    appender.setEncoder(new LogLines(format));
    appender.start();
    var root = context.getLogger(Logger.ROOT_LOGGER_NAME);
    root.detachAndStopAllAppenders();
    root.addAppender(appender);
    // At lower levels, libraries log whole requests with their credentials.
    root.setLevel(level.isGreaterOrEqual(Level.WARN) ? level : Level.WARN);
    context.getLogger("dev.fleetwarden").setLevel(level);
    // It warns of each beta kind, which is no news to whoever runs Cluster API or k0rdent.
    context.getLogger("io.fabric8").setLevel(Level.ERROR);
  }

  private static OutputStreamAppender<ILoggingEvent> console() {
    // Logback's console appender follows System.err, which may lead back into the log.
    return new OutputStreamAppender<>() {
      @Override
      public void start() {
        setOutputStream(LibraryOutput.STANDARD_ERROR);
        super.start();
      }

      @Override
      protected void closeOutputStream() {}
    };
  }

  private static OutputStreamAppender<ILoggingEvent> file(Path path) {
    var appender = new FileAppender<ILoggingEvent>();
    appender.setFile(path.toString());
    return appender;
  }
}
