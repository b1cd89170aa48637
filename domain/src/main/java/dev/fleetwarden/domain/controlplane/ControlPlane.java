package dev.fleetwarden.domain.controlplane;

import dev.fleetwarden.domain.controlplane.Decision.Stage;
import dev.fleetwarden.domain.controlplane.HostedCluster.Phase;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.Failure.Reason;
import dev.fleetwarden.domain.text.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A cluster that a user wants, or no longer wants, on some platform. What the cluster is made of is
 * the platform's blueprint, which only its provider reads.
 *
 * @param knownCluster the id of the cluster that this control plane has had, if any
 * @param obstacle why the blueprint cannot be acted on. It stops creation and changes, and neither
 *     access nor deletion
 */
public record ControlPlane(
    ControlPlaneId id,
    Wish wish,
    Optional<Release> version,
    boolean acknowledgesGates,
    boolean adopt,
    Optional<String> knownCluster,
    Optional<Failure> obstacle) {
  public static final String ADOPT = "fleetwarden.dev/adopt";
  public static final String DELETION_PROTECTION = "fleetwarden.dev/deletion-protection";

  /** Whether the user wants the cluster. */
  public enum Wish {
    KEEP,
    /** Deleted, but under deletion protection. */
    PROTECT,
    DELETE,
    FORCE_DELETE;

    public static Wish of(boolean deleted, boolean protect, boolean force) {
      if (!deleted) {
        return KEEP;
      }
      return protect ? PROTECT : force ? FORCE_DELETE : DELETE;
    }
  }

  /** What a value of {@link #DELETION_PROTECTION} means. A slip of the pen must delete nothing. */
  public static boolean protects(String word) {
    return !word.equals("false");
  }

  /** A control plane on a platform that offers no choice of version. */
  public static ControlPlane of(ControlPlaneId id, Wish wish) {
    return new ControlPlane(
        id, wish, Optional.empty(), false, false, Optional.empty(), Optional.empty());
  }

  public boolean owns(HostedCluster cluster) {
    return cluster.stamp().equals(Optional.of(id.stamp()));
  }

  /** {@code credential} is the credential that the hub holds for the observed cluster. */
  public Decision decide(Observation observed, Optional<Grant> credential, Instant now) {
    return switch (wish) {
      case KEEP -> keep(observed, credential, now);
      case PROTECT -> protect(observed, credential, now);
      case DELETE, FORCE_DELETE -> delete(observed);
    };
  }

  private Decision keep(Observation observed, Optional<Grant> credential, Instant now) {
    return switch (observed) {
      case Observation.Unknown(var cause) -> Decision.halt(Stage.BLOCKED, cause);
      case Observation.NoCredentials(var message) -> Decision.halt(Stage.BLOCKED, locked(message));
      case Observation.Absent() -> create();
      case Observation.Present(var cluster) ->
          owns(cluster) ? decideForExisting(cluster, credential, now) : claim(cluster);
    };
  }

  private Decision create() {
    if (knownCluster.isPresent()) {
      // A new, empty cluster under the old name would hide the loss.
      return Decision.halt(
          Stage.VANISHED,
          new Failure.Terminal(
              Reason.CONFLICT,
              "The cluster %s no longer exists; for a new one, delete this object and apply it again"
                  .formatted(knownCluster.get())));
    }
    return obstacle
        .map(cause -> Decision.halt(Stage.BLOCKED, cause))
        .orElse(Decision.of(Stage.PROVISIONING, new Action.Create()));
  }

  private Decision claim(HostedCluster cluster) {
    if (adopt && cluster.stamp().isEmpty()) {
      return obstacle
          .map(cause -> Decision.halt(Stage.BLOCKED, cause))
          .orElse(Decision.of(Stage.PROVISIONING, new Action.Adopt()));
    }
    var message =
        cluster
            .stamp()
            .map(owner -> "A cluster of this name belongs to " + owner)
            .orElse("A cluster of this name exists; annotate " + ADOPT + "=true to take it over");
    return Decision.halt(Stage.CONFLICT, new Failure.Terminal(Reason.CONFLICT, message));
  }

  private Decision decideForExisting(
      HostedCluster cluster, Optional<Grant> credential, Instant now) {
    return switch (cluster.phase()) {
      case PENDING -> new Decision(Stage.PROVISIONING, List.of(), obstacle, Upgrade.NONE);
      case DELETING -> Decision.of(Stage.DELETING);
      case FAILED -> new Decision(Stage.FAILED, updates(cluster), obstacle, Upgrade.NONE);
      case CHANGING ->
          new Decision(Stage.RUNNING, access(credential, now), obstacle, cluster.upgrade());
      case RUNNING -> run(cluster, credential, now);
    };
  }

  private Decision run(HostedCluster cluster, Optional<Grant> credential, Instant now) {
    // Access first: whatever else hangs or fails, the fleet must not lose the member.
    var actions = new ArrayList<>(access(credential, now));
    actions.addAll(updates(cluster));
    var upgrade = judgeUpgrade(cluster);
    if (upgrade instanceof Upgrade.Open(var gates)) {
      actions.add(new Action.StartUpgrade(version.orElseThrow(), gates));
    }
    return new Decision(Stage.RUNNING, actions, obstacle.or(() -> unchangeable(cluster)), upgrade);
  }

  private List<Action> updates(HostedCluster cluster) {
    return obstacle.isPresent()
        ? List.of()
        : cluster.drift().changeable().stream().<Action>map(Action.Update::new).toList();
  }

  private Upgrade judgeUpgrade(HostedCluster cluster) {
    if (obstacle.isPresent() || version.isEmpty() || version.equals(cluster.version())) {
      return Upgrade.NONE;
    }
    var wanted = version.get();
    if (cluster.version().filter(wanted::isOlderThan).isPresent()) {
      return Upgrade.past(wanted, cluster.version().orElseThrow());
    }
    if (cluster.upgrade() instanceof Upgrade.Open(var gates)
        && !gates.isEmpty()
        && !acknowledgesGates) {
      return new Upgrade.Gated(
          "The upgrade to %s waits until these gates are acknowledged: %s"
              .formatted(
                  wanted, Words.few(gates.stream().map(Upgrade.Gate::description).toList())));
    }
    return cluster.upgrade();
  }

  private Decision protect(Observation observed, Optional<Grant> credential, Instant now) {
    var deletion = delete(observed);
    if (deletion.stage() == Stage.RELEASED) {
      return deletion;
    }
    boolean usable =
        observed instanceof Observation.Present(var cluster)
            && owns(cluster)
            && (cluster.phase() == Phase.RUNNING || cluster.phase() == Phase.CHANGING);
    return new Decision(
        Stage.DELETION_PROTECTED,
        usable ? access(credential, now) : List.of(),
        observed instanceof Observation.Unknown(var cause) ? Optional.of(cause) : Optional.empty(),
        Upgrade.NONE);
  }

  private Decision delete(Observation observed) {
    boolean force = wish == Wish.FORCE_DELETE;
    return switch (observed) {
      case Observation.Unknown(var cause) -> Decision.halt(Stage.DELETING, cause);
      case Observation.NoCredentials(var message) ->
          force
              ? Decision.of(Stage.ABANDONED, new Action.Withdraw())
              : Decision.halt(Stage.DELETING, locked(message));
      case Observation.Absent() -> Decision.of(Stage.RELEASED, new Action.Withdraw());
      case Observation.Present(var cluster) when cluster.stamp().isEmpty() ->
          deleteUnadopted(force);
      case Observation.Present(var cluster) when !owns(cluster) ->
          Decision.of(Stage.RELEASED, new Action.Withdraw());
      case Observation.Present(var cluster) ->
          Decision.of(
              Stage.DELETING,
              cluster.phase() == Phase.DELETING ? new Action.Withdraw() : new Action.Delete(force));
    };
  }

  /** Nobody would tend the cluster, or know that it still costs money. */
  private Decision deleteUnadopted(boolean force) {
    if (force) {
      return Decision.of(Stage.ABANDONED, new Action.Withdraw());
    }
    if (adopt && obstacle.isEmpty()) {
      return Decision.of(Stage.DELETING, new Action.Adopt());
    }
    var message =
        obstacle
            .filter(_ -> adopt)
            .map(cause -> "The cluster cannot be adopted, and so not deleted: " + cause.message())
            .orElse(
                "A cluster of this name exists and was never adopted. To delete it with this object, annotate "
                    + ADOPT
                    + "=true");
    return Decision.halt(Stage.DELETING, new Failure.Terminal(Reason.CONFLICT, message));
  }

  private static List<Action> access(Optional<Grant> credential, Instant now) {
    return credential.filter(held -> !held.isDue(now)).isPresent()
        ? List.of(new Action.Enrol())
        : List.of(new Action.GrantAccess(), new Action.Enrol());
  }

  private static Optional<Failure> unchangeable(HostedCluster cluster) {
    var fields = cluster.drift().fixed();
    return fields.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Failure.Terminal(
                Reason.REJECTED,
                "The cluster differs from the spec in what is set only at creation: "
                    + Words.few(fields)));
  }

  private static Failure locked(String message) {
    return new Failure.Terminal(Reason.FORBIDDEN, message);
  }

  public ControlPlane obstructedBy(Failure cause) {
    return new ControlPlane(
        id, wish, version, acknowledgesGates, adopt, knownCluster, Optional.of(cause));
  }
}
