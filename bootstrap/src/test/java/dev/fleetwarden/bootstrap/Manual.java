package dev.fleetwarden.bootstrap;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Tests take from the manual what it tells users, so that what it says is enough. */
public final class Manual {
  private Manual() {}

  /** The ClusterRole {@code fleetwarden-member}. */
  public static String memberRole() throws IOException {
    var page =
        Files.readString(Path.of(System.getProperty("fleetwarden.checkout"), "docs", "rbac.md"));
    return Stream.of(page.split("```(yaml)?"))
        .filter(block -> block.contains("name: fleetwarden-member"))
        .findFirst()
        .orElseThrow();
  }

  /** That role, cut short at the comment that names this feature. */
  public static String memberRoleBefore(String feature) throws IOException {
    var role = memberRole();
    return role.substring(0, role.indexOf("\n# " + feature) + 1);
  }
}
