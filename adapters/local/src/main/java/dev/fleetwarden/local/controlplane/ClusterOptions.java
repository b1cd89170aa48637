package dev.fleetwarden.local.controlplane;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How a local cluster runs.
 *
 * @param controllerManager without one, nothing signs certificates, fills aggregated roles,
 *     collects garbage or finishes deleting a namespace
 * @param apiServerFlags added last, so that they win
 */
public record ClusterOptions(
    Binaries binaries,
    boolean controllerManager,
    Map<String, Boolean> featureGates,
    List<String> apiServerFlags) {
  public ClusterOptions {
    featureGates = Map.copyOf(featureGates);
    apiServerFlags = List.copyOf(apiServerFlags);
  }

  /** An API server alone, from the installed binaries. */
  public static ClusterOptions bare() {
    return new ClusterOptions(Binaries.fromEnvironment(), false, Map.of(), List.of());
  }

  public ClusterOptions withBinaries(Binaries other) {
    return new ClusterOptions(other, controllerManager, featureGates, apiServerFlags);
  }

  public ClusterOptions withControllerManager() {
    return new ClusterOptions(binaries, true, featureGates, apiServerFlags);
  }

  public ClusterOptions withFeatureGates(Map<String, Boolean> gates) {
    return new ClusterOptions(binaries, controllerManager, gates, apiServerFlags);
  }

  public ClusterOptions withApiServerFlags(List<String> more) {
    var flags = Stream.concat(apiServerFlags.stream(), more.stream()).toList();
    return new ClusterOptions(binaries, controllerManager, featureGates, flags);
  }
}
