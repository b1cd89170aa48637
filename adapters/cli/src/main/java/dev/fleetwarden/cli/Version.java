package dev.fleetwarden.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Properties;

/** The product's version, as the build packed it. */
public final class Version {
  private Version() {}

  public static String current() {
    try (var packed =
        Version.class.getResourceAsStream(
            "/META-INF/maven/dev.fleetwarden/fleetwarden-cli/pom.properties")) {
      var properties = new Properties();
      if (packed != null) {
        properties.load(packed);
      }
      return properties.getProperty("version", "unpackaged");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
