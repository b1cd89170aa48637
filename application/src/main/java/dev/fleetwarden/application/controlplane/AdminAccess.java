package dev.fleetwarden.application.controlplane;

import java.time.Instant;

/** A kubeconfig with full rights on a cluster. */
public record AdminAccess(String kubeconfig, Instant expiresAt) {
  @Override
  public String toString() {
    return "AdminAccess[until " + expiresAt + "]";
  }
}
