package dev.fleetwarden.cli.access;

import dev.fleetwarden.application.access.signin.RemoteHub;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.kubeclient.config.GatewayContexts;
import dev.fleetwarden.kubeclient.config.KubeconfigException;
import dev.fleetwarden.kubeclient.config.UserKubeconfig;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The kubeconfig that {@code login} edits.
 *
 * @param others the rest of KUBECONFIG, whose contexts a new one must not hide
 */
record KubeconfigTarget(Path file, List<Path> others) {
  /** As kubectl does: the first file of KUBECONFIG that exists, or else its last. */
  static KubeconfigTarget choose(@Nullable Path explicit, Terminal terminal) {
    if (explicit != null) {
      return new KubeconfigTarget(explicit, List.of());
    }
    var listed =
        Stream.of(terminal.environment().getOrDefault("KUBECONFIG", "").split(File.pathSeparator))
            .filter(name -> !name.isEmpty())
            .map(Path::of)
            .toList();
    if (listed.isEmpty()) {
      return new KubeconfigTarget(HubAddress.kubeFolder(terminal).resolve("config"), List.of());
    }
    var existing = listed.stream().filter(Files::exists).toList();
    return existing.isEmpty()
        ? new KubeconfigTarget(listed.getLast(), List.of())
        : new KubeconfigTarget(existing.getFirst(), existing.subList(1, existing.size()));
  }

  GatewayContexts.Merged update(
      GatewayContexts contexts, RemoteHub.UsableMembers usableMembers, Optional<MemberId> use) {
    var list = others.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    var elsewhere = Set.copyOf(UserKubeconfig.load(null, Map.of("KUBECONFIG", list)).contexts());
    try {
      var merged =
          contexts.mergeInto(
              SecretFiles.read(file).orElse(new byte[0]),
              usableMembers.members(),
              usableMembers::speaksFor,
              use,
              elsewhere);
      SecretFiles.write(file, merged.text());
      return merged;
    } catch (KubeconfigException e) {
      throw UserError.badInput(file + " is left as it was: " + e.getMessage(), e);
    }
  }
}
