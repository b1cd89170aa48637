package dev.fleetwarden.cli;

import dev.fleetwarden.domain.fleet.FleetName;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which hub to call, and which of its fleets is meant. */
public final class ConnectionOptions extends ClusterOptions {
  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "FLEET",
      description = "The fleet: a namespace of the hub (default: the context's).")
  private @Nullable String namespace;

  /** Only if {@code -n} was given. */
  public Optional<FleetName> givenFleet() {
    return Optional.ofNullable(namespace).map(FleetName::new);
  }

  public FleetName fleet(Terminal terminal) {
    return givenFleet()
        .orElseGet(
            () -> new FleetName(kubeconfig(terminal).namespace(context()).orElse("default")));
  }
}
