package dev.fleetwarden.domain.controlplane.rosa;

import java.util.Set;

/** Sends some of the control plane's logs to one place. */
public record LogForwarder(Destination destination, Set<String> applications, Set<String> groups) {
  public LogForwarder {
    applications = Set.copyOf(applications);
    groups = Set.copyOf(groups);
  }

  /** A cluster has at most one forwarder of each kind of destination. */
  public sealed interface Destination {}

  public record Bucket(String name, String prefix) implements Destination {}

  public record LogGroup(String roleArn, String name) implements Destination {}
}
