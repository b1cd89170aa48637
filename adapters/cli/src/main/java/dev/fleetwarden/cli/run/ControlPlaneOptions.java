package dev.fleetwarden.cli.run;

import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.fleet.FleetName;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The settings of the controllers {@code rosa} and {@code local}. */
public final class ControlPlaneOptions {
  private static final Duration SHORTEST_POLL = Duration.ofMillis(10);

  @Option(
      names = "--ocm-poll-interval",
      paramLabel = "DURATION",
      description = "The wait between looks at a cluster that OCM is working on (default: 60s).")
  private Duration pollInterval = Duration.ofSeconds(60);

  @Option(
      names = "--ocm-shared-namespaces",
      split = ",",
      paramLabel = "FLEET",
      description = "The fleets that may use the operator's own OCM credentials (default: none).")
  private List<FleetName> sharedWith = new ArrayList<>();

  @Option(
      names = "--watch-filter",
      paramLabel = "VALUE",
      description =
          "Tend only the ROSA objects whose label cluster.x-k8s.io/watch-filter has this value.")
  private String watchFilter = "";

  @Option(
      names = "--sts-endpoint",
      paramLabel = "URL",
      description = "Where AWS STS is (default: AWS_ENDPOINT_URL, else the cluster's region).")
  private @Nullable URI stsEndpoint;

  // Cluster API's AWS provider takes this flag, and never reads it for ROSA either.
  @SuppressWarnings("unused")
  @Option(names = "--wait-infra-period", hidden = true)
  private @Nullable Duration waitInfraPeriod;

  @Option(
      names = "--local-dir",
      paramLabel = "DIR",
      description = "Where LocalControlPlanes keep their data (default: the temporary folder).")
  private Path localDirectory = Path.of(System.getProperty("java.io.tmpdir"));

  public Duration pollInterval() {
    if (pollInterval.compareTo(SHORTEST_POLL) < 0) {
      throw UserError.badInput("--ocm-poll-interval: must be at least 10ms");
    }
    return pollInterval;
  }

  public Set<String> sharedWith() {
    return sharedWith.stream().map(FleetName::value).collect(Collectors.toSet());
  }

  public Optional<String> watchFilter() {
    return Optional.of(watchFilter).filter(value -> !value.isEmpty());
  }

  public Optional<URI> stsEndpoint() {
    if (stsEndpoint != null && stsEndpoint.getHost() == null) {
      throw UserError.badInput("--sts-endpoint: \"" + stsEndpoint + "\" is not a URL");
    }
    return Optional.ofNullable(stsEndpoint);
  }

  public Path localDirectory() {
    return localDirectory;
  }
}
