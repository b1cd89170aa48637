package dev.fleetwarden.bootstrap.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The archive that bin/package writes, unpacked and run away from the checkout. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ReleaseTest {
  private static final String PACKAGE = Helm.CHECKOUT.resolve("bin/package").toString();

  @TempDir Path folder;

  @BeforeAll
  static void needsMaven() {
    Prerequisites.releaseBuild();
  }

  @Test
  void theArchiveRunsTheSandboxFromAnywhereAndMakesItsCacheOnFirstUse() throws IOException {
    var archive = Path.of(Command.run(List.of(PACKAGE), "").orThrow().strip());
    var name = archive.getFileName().toString().replace(".tar.gz", "");
    assertThat(archive).hasParent(Helm.CHECKOUT.resolve("bootstrap/target"));
    var place = Files.createDirectory(folder.resolve("a place"));
    unpack(archive, place);
    assertThat(place.toFile().list()).containsExactly(name);
    var launcher =
        Files.createSymbolicLink(
            folder.resolve("fleetwarden"), place.resolve(name + "/bin/fleetwarden"));
    Function<List<String>, Command.Result> fleetwarden =
        arguments -> {
          var command =
              new ProcessBuilder(
                      Stream.concat(Stream.of(launcher.toString()), arguments.stream()).toList())
                  .directory(folder.toFile());
          command.environment().put("FLEETWARDEN_CACHE", place.resolve("cache").toString());
          command.environment().put("JAVA_HOME", System.getProperty("java.home"));
          return Command.run(command, "");
        };

    assertThat(fleetwarden.apply(List.of("--version")).orThrow())
        .isEqualTo(name.replaceFirst("-", " ") + "\n");
    assertThat(place.resolve("cache/aot").toFile().listFiles())
        .singleElement()
        .matches(cache -> cache.length() > 0);
    assertThat(fleetwarden.apply(List.of("--version")).err()).isEmpty();
    fleetwarden.apply(List.of("sandbox", "--once", "--members", "1", "--dir", "sandbox")).orThrow();
    assertThat(place.resolve(name + "/chart/Chart.yaml")).exists();
  }

  private static void unpack(Path archive, Path into) {
    Command.run(List.of("tar", "-xf", archive.toString(), "-C", into.toString()), "").orThrow();
  }
}
