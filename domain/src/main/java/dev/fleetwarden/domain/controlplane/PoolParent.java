package dev.fleetwarden.domain.controlplane;

import dev.fleetwarden.domain.status.Readiness;
import java.util.Optional;

/**
 * A control plane as its machine pools see it.
 *
 * @param version the one that it runs, which may not yet be the one in its spec
 * @param isProtected whether it is under deletion protection
 */
public record PoolParent(
    State state, Optional<Release> version, boolean isProtected, VersionSkew skew) {
  /** How far the control plane has come. */
  public enum State {
    /** There is no such object, or it has no cluster. */
    MISSING,
    NOT_READY,
    RUNNING,
    /** It, or what owns it, has been deleted. Its pools then share the cluster's fate. */
    TERMINATING;

    /** {@code reported} and {@code ready} are what the control plane's status last said. */
    public static State of(
        boolean deleted, boolean knowsCluster, Readiness reported, boolean ready) {
      if (deleted) {
        return TERMINATING;
      }
      if (!knowsCluster
          || reported.hasReason(Decision.Stage.VANISHED)
          || reported.hasReason(Decision.Stage.CONFLICT)) {
        return MISSING;
      }
      return ready ? RUNNING : NOT_READY;
    }
  }
}
