package dev.fleetwarden.cli.access;

import dev.fleetwarden.application.access.signin.RemoteHub;
import dev.fleetwarden.application.cluster.Endpoint;
import dev.fleetwarden.domain.access.gateway.PublicUrl;

/** Connects to a hub's public address. */
@FunctionalInterface
public interface RemoteHubs {
  RemoteHub open(PublicUrl hub, Endpoint endpoint);
}
