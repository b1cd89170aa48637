package dev.fleetwarden.domain.discovery;

import dev.fleetwarden.domain.label.Labels;

/**
 * A cluster that another system manages, as that system shows it.
 *
 * @param up whether its control plane has come up
 */
public record DiscoveredCluster(ClusterOwner owner, Labels labels, boolean up) {}
