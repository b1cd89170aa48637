package dev.fleetwarden.bootstrap.review;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.Programs;
import dev.fleetwarden.testkit.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real scripts of {@code bin/}, laid out as a release over this run's classes. */
class PluginTest {
  @TempDir Path home;

  @BeforeEach
  void layOut() throws IOException {
    var bin = Files.createDirectory(home.resolve("bin"));
    var path = Files.createDirectory(home.resolve("path"));
    for (var name :
        List.of(
            "fleetwarden",
            "kubectl-fleetwarden",
            "kubectl_complete-fleetwarden",
            "toolchain",
            "jvm.options")) {
      Files.createSymbolicLink(
          path.resolve(name),
          Files.copy(SharedData.checkout().resolve("bin").resolve(name), bin.resolve(name)));
    }
    var classes =
        Stream.of(System.getProperty("java.class.path").split(":", -1))
            .map(entry -> Path.of(entry).toUri().toString());
    var manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(Attributes.Name.CLASS_PATH, classes.collect(Collectors.joining(" ")));
    var jar = Files.createDirectory(home.resolve("lib")).resolve("classes.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    Programs.require("kubectl");
  }

  @Test
  void kubectlRunsAndCompletesThePlugin() {
    assertThat(shell("kubectl fleetwarden who-can --help").orThrow())
        .startsWith("Usage: kubectl fleetwarden who-can");
    assertThat(shell("kubectl __complete fleetwarden plan --exit").orThrow())
        .startsWith("--exit-code\n");
  }

  @Test
  void anArgumentKeepsItsAccentsUnderTheCLocale() {
    var result = shell("LC_ALL=C kubectl fleetwarden validate -f $'zo\\xc3\\xab.yaml'");

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).isEqualTo("fleetwarden: zoë.yaml: no such file or folder\n");
  }

  private Command.Result shell(String script) {
    var bash = new ProcessBuilder("bash").directory(home.toFile());
    bash.environment()
        .merge("PATH", home.resolve("path").toString(), (old, first) -> first + ":" + old);
    bash.environment()
        .putAll(
            Map.of(
                "FLEETWARDEN_AOT",
                "false",
                "JAVA_HOME",
                System.getProperty("java.home"),
                "KUBECONFIG",
                home.resolve("none").toString()));
    return Command.run(bash, script);
  }
}
