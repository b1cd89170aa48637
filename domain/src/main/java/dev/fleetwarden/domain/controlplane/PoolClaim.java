package dev.fleetwarden.domain.controlplane;

import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;

/**
 * One object's claim to a pool of some name.
 *
 * @param stamp what a pool that is created for the object is marked with
 */
public record PoolClaim(String stamp, History history, boolean adopt, Instant since) {
  /** Whether the object has had the pool. */
  public enum History {
    NONE,
    /**
     * It has, but the size that it states may be out of date: it was restored, moved or imported,
     * or now takes its size from another place.
     */
    INTERRUPTED,
    UNBROKEN;

    /**
     * What an object's stored marks say of the pool {@code poolId}.
     *
     * @param knownPool the id that we noted on the object
     * @param inStatus whether its status, which no restore or move takes along, names the pool
     * @param sameSource whether its size comes from where it came from when we noted that
     */
    public static History of(
        String poolId, Optional<String> knownPool, boolean inStatus, boolean sameSource) {
      if (knownPool.isEmpty()) {
        // Cluster API's AWS provider leaves no other mark.
        return inStatus ? UNBROKEN : NONE;
      }
      if (!knownPool.get().equals(poolId)) {
        return NONE;
      }
      return inStatus && sameSource ? UNBROKEN : INTERRUPTED;
    }
  }

  boolean known() {
    return history != History.NONE;
  }

  /**
   * Among several, the pool stays with the object that it was made for or has had, else the oldest.
   */
  static Comparator<PoolClaim> precedence(Optional<String> stampOfPool) {
    return Comparator.comparing(
            (PoolClaim claim) -> !stampOfPool.equals(Optional.of(claim.stamp())))
        .thenComparing(claim -> !claim.known())
        .thenComparing(PoolClaim::since)
        .thenComparing(PoolClaim::stamp);
  }

  boolean covers(HostedPool<?> pool) {
    return known() || adopt || pool.stamp().equals(Optional.of(stamp));
  }
}
