package dev.fleetwarden.kubeclient.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.kubeclient.transport.LimitExceeded;
import dev.fleetwarden.kubeclient.transport.Limits;
import dev.fleetwarden.kubeclient.transport.MemoryBudget;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Twenty members, each within its own limit, in a JVM of their own with the launcher's collector.
 */
class FullHeapTest {
  private static final int MEMBERS = 20;

  @Test
  void largeKindsFailBeforeTheyFillTheHeapTogether() throws Exception {
    assertThat(run("distinct"))
        .contains("the memory in use for all clusters exceeds the limit of")
        .endsWith("small kinds kept: " + MEMBERS);
  }

  @Test
  void whatMembersShareFillsNothing() throws Exception {
    assertThat(run("shared")).isEqualTo("small kinds kept: " + MEMBERS);
  }

  private static String run(String content) throws Exception {
    var process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:+UseParallelGC",
                "-XX:-UseAdaptiveSizePolicy",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Members.class.getName(),
                content)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    var printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).isZero();
    return printed.strip();
  }

  static final class Members {
    private static final String SHARED = "x".repeat(100_000);

    private static final List<String> LARGE = new ArrayList<>();

    private Members() {}

    public static void main(String[] args) throws LimitExceeded {

      var small = new ArrayList<String>();
      for (int member = 0; member < MEMBERS; member++) {
        var budget = new MemoryBudget(Limits.STANDARD);
        var roles = new KeptObjects(budget);
        try {
          for (int i = 0; i < 200; i++) {
            var content = args[0].equals("shared") ? SHARED : SHARED + i;
            LARGE.add(roles.changed(KeptObjectsTest.named("role-" + i), _ -> content));
          }
        } catch (LimitExceeded e) {
          System.out.println(e.getMessage());
        }
        small.add(new KeptObjects(budget).changed(KeptObjectsTest.named("binding"), _ -> "view"));
      }
      System.err.println("large objects kept: " + LARGE.size());
      System.out.println("small kinds kept: " + small.size());
    }
  }
}
