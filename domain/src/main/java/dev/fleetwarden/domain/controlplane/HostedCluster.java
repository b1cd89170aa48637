package dev.fleetwarden.domain.controlplane;

import java.util.List;
import java.util.Optional;

/**
 * A cluster as its platform reports it.
 *
 * @param stamp names the control plane that manages it, if one does
 */
public record HostedCluster(
    String id,
    Optional<String> stamp,
    State state,
    Optional<Release> version,
    Drift drift,
    Upgrade upgrade,
    Details details) {

  /** Where a cluster is in its life. */
  public enum Phase {
    /** Not usable now, and the platform has the next move. */
    PENDING,
    RUNNING,
    /** Usable, but it takes no further change until the present one is done. */
    CHANGING,
    FAILED,
    DELETING
  }

  /** The phase, and the platform's own word, error code and explanation for it. */
  public record State(Phase phase, String word, String code, String message) {}

  /**
   * How the cluster differs from its blueprint, in the blueprint's own names.
   *
   * @param changeable the parts that the platform can update, each on its own
   * @param fixed the fields that it cannot
   */
  public record Drift(List<String> changeable, List<String> fixed) {
    public static final Drift NONE = new Drift(List.of(), List.of());

    public Drift {
      changeable = List.copyOf(changeable);
      fixed = List.copyOf(fixed);
    }
  }

  /** What status shows and no decision needs. What the platform lacks is empty. */
  public record Details(
      String server, String console, String issuer, List<String> upgrades, List<String> channels) {
    public Details {
      upgrades = List.copyOf(upgrades);
      channels = List.copyOf(channels);
    }

    public static Details ofServer(String server) {
      return new Details(server, "", "", List.of(), List.of());
    }
  }

  public Phase phase() {
    return state.phase();
  }
}
