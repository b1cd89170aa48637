package dev.fleetwarden.domain.discovery;

/**
 * How a member refers to the cluster that owns it.
 *
 * @param apiVersion must be one that the hub serves, or its garbage collector may take the owner
 *     for gone
 * @param uid changes when the hub is restored, while the cluster stays the same
 */
public record ClusterOwner(String apiVersion, String uid) {}
