package dev.fleetwarden.bootstrap.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Brings into the log what libraries and the JDK would print past it. */
final class LibraryOutput {
  /** The process's own, whatever {@code System.err} has become. */
  static final PrintStream STANDARD_ERROR = System.err;

  private LibraryOutput() {}

  /** OkHttp and Guava log through java.util.logging, whose own handler prints plain text. */
  static void captureJavaLogging() {
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
  }

  static void captureUncaughtExceptions() {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) ->
            LoggerFactory.getLogger("uncaught")
                .error("The thread {} failed", thread.getName(), failure));
  }

  /** Each line becomes an event of the logger {@code stderr}. */
  static void captureStandardError(boolean wanted) {
    System.setErr(wanted ? new PrintStream(new Lines(), true, UTF_8) : STANDARD_ERROR);
  }

  /** Its PrintStream admits one thread at a time. */
  private static final class Lines extends OutputStream {
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    @Override
    public void write(int next) {
      if (next != '\n') {
        line.write(next);
        return;
      }
      var text = line.toString(UTF_8);
      line.reset();
      LoggerFactory.getLogger("stderr").error("{}", text);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      for (int i = 0; i < length; i++) {
        write(bytes[offset + i]);
      }
    }
  }
}
