package dev.fleetwarden.cli.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.application.controlplane.SandboxHost;
import dev.fleetwarden.application.fleet.FleetOverview;
import dev.fleetwarden.domain.controlplane.Enrolment;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.kubeclient.config.Kubeconfigs;
import dev.fleetwarden.kubeclient.resource.SecretValues;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.transport.TypedClient;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Gives each cluster that joins the sandbox a kubeconfig file, a few namespaces, and the features'
 * switches.
 */
final class NewMemberSetup {
  private static final Map<String, Map<String, String>> NAMESPACES =
      Map.of(
          "payments",
          Map.of("team", "shop"),
          "checkout",
          Map.of("team", "shop"),
          "monitoring",
          Map.of("team", "platform"));

  /** The spec is as a user's file has it. */
  record Patch(JsonNode spec) {}

  private final SandboxHost host;
  private final SandboxContent content;
  private final List<String> switches;
  private final Map<MemberName, String> kubeconfigs = new HashMap<>();
  private final SortedMap<MemberName, Path> files = new TreeMap<>();

  NewMemberSetup(SandboxHost host, SandboxContent content, List<String> switches) {
    this.host = host;
    this.content = content;
    this.switches = switches;
  }

  SortedMap<MemberName, Path> files() {
    return files;
  }

  /** A member that a user enrolled by hand is not the sandbox's to furnish. */
  void welcome(FleetOverview fleet, WatchCaches hub) {
    for (var row : fleet.members()) {
      var name = row.name();
      if (row.readiness().isReady()
          && !name.value().equals("hub")
          && fleet.controlPlanes().stream().anyMatch(plane -> plane.name().equals(name.value()))) {
        hub.secrets(fleet.fleet())
            .get(fleet.fleet().value(), Enrolment.Kept.KUBECONFIG.nameFor(name))
            .flatMap(secret -> SecretValues.text(secret, "value"))
            .filter(text -> !text.equals(kubeconfigs.get(name)))
            .ifPresent(text -> welcome(name, text, hub.connection()));
      }
    }
  }

  private void welcome(MemberName name, String kubeconfig, KubeConnection hub) {
    try (var member =
        KubeConnection.open(Kubeconfigs.untrusted(kubeconfig.getBytes(UTF_8), null))) {
      NAMESPACES.forEach(new Applier(member.client())::namespace);
      var spec = content.specOf(name);
      switches.stream().filter(field -> !spec.has(field)).forEach(field -> spec.put(field, true));
      var object =
          hub.client()
              .resources(MemberCluster.class)
              .inNamespace(SandboxContent.FLEET.value())
              .withName(name.value());
      TypedClient.mergePatch(object, new Patch(spec));
    } catch (KubernetesClientException _) {
      // It is restarting or leaving; the next look tries again.
      return;
    }
    files.put(name, host.keepKubeconfig(name.value(), kubeconfig));
    kubeconfigs.put(name, kubeconfig);
  }
}
