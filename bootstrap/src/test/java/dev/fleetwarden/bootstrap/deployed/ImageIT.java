package dev.fleetwarden.bootstrap.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.bootstrap.install.Helm;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.testkit.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a running pod does not show of the image that {@code bin/test --deployed} has built. */
class ImageIT {
  @TempDir Path folder;

  @Test
  void theImageIsNonRootAndItsLayersStartTheProgramFromItsCache() throws IOException {
    var image = Files.createDirectory(folder.resolve("image"));
    var root = Files.createDirectory(folder.resolve("root"));
    unpack(Path.of(System.getProperty("fleetwarden.images"), "fleetwarden.tar"), image);
    var entry = json(image.resolve("index.json")).at("/manifests/0");
    assertThat(entry.at("/annotations/io.containerd.image.name").asText())
        .isEqualTo(
            "docker.io/library/fleetwarden:" + Helm.file("Chart.yaml").path("appVersion").asText());
    var manifest = json(blob(image, entry));
    manifest.path("layers").forEach(layer -> unpack(blob(image, layer), root));
    var config = json(blob(image, manifest.path("config"))).path("config");
    assertThat(config.path("User").asText()).isEqualTo("65532:65532");

    var classpath = root.resolve("app/jib-classpath-file");
    Files.writeString(classpath, Files.readString(classpath).replace("/app/", root + "/app/"));
    // In this mode the JVM fails if it cannot use the cache.
    var command = new ArrayList<>(List.of(root + "/opt/java/bin/java", "-XX:AOTMode=on"));
    config
        .path("Entrypoint")
        .valueStream()
        .skip(1)
        .forEach(word -> command.add(word.asText().replace("/app/", root + "/app/")));
    command.add("manifests");
    assertThat(Command.run(new ProcessBuilder(command).directory(root.toFile()), "").orThrow())
        .contains("fleetwarden:" + config.at("/Labels/org.opencontainers.image.version").asText());
  }

  private static Path blob(Path image, JsonNode descriptor) {
    return image.resolve("blobs").resolve(descriptor.path("digest").asText().replace(':', '/'));
  }

  private static JsonNode json(Path file) throws IOException {
    return Json.MAPPER.readTree(file.toFile());
  }

  private static void unpack(Path archive, Path into) {
    Command.run(List.of("tar", "-xf", archive.toString(), "-C", into.toString()), "").orThrow();
  }
}
