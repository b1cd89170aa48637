package dev.fleetwarden.bootstrap.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The real Helm. */
public final class Helm {
  static final Path CHECKOUT = Path.of(System.getProperty("fleetwarden.checkout"));
  public static final Path CHART = CHECKOUT.resolve("bootstrap/src/main/resources/chart");

  private Helm() {}

  /** The values are YAML. With no {@code --kubeconfig}, it has no cluster. */
  public static Command.Result run(String values, String... arguments) {
    var command = new ArrayList<>(List.of(Programs.require("helm").toString()));
    command.addAll(List.of(arguments));
    var helm = new ProcessBuilder(command);
    helm.environment().put("KUBECONFIG", "target/no-kubeconfig");
    return Command.run(helm, values);
  }

  static Command.Result template(String values) {
    return run(
        values,
        "template",
        "fleetwarden",
        CHART.toString(),
        "-n",
        "fleetwarden-system",
        "--kube-version=1.34.0",
        "-f",
        "-");
  }

  public static List<JsonNode> documents(String yaml) {
    try (var documents =
        new YAMLMapper()
            .enable(com.fasterxml.jackson.core.JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .readerFor(JsonNode.class)
            .<JsonNode>readValues(yaml)) {
      return documents.readAll().stream().filter(JsonNode::isObject).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static JsonNode file(String name) throws IOException {
    return documents(Files.readString(CHART.resolve(name))).getFirst();
  }

  /** What follows {@code run} in a Deployment. */
  static List<String> runFlags(JsonNode deployment) {
    return deployment
        .at("/spec/template/spec/containers/0/args")
        .valueStream()
        .skip(1)
        .map(JsonNode::asText)
        .toList();
  }
}
