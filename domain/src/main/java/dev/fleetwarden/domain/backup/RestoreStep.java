package dev.fleetwarden.domain.backup;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a restore does about one object of the backup.
 *
 * @param wanted what the object is to state, with its owners by name
 * @param stored the hub's object of that name
 * @param note why something of the hub's stays or goes; empty if there is nothing to say
 */
public record RestoreStep(
    RestoreStage stage,
    Action action,
    FleetObject wanted,
    Optional<FleetObject> stored,
    String note) {
  /** A restore deletes nothing. */
  public enum Action {
    CREATE,
    REPLACE,
    UNCHANGED,
    /** The hub has another state, which stays. */
    KEEP,
    /** The hub is deleting its object of that name, so the restore must be repeated. */
    WAIT
  }

  public boolean writes() {
    return action == Action.CREATE || action == Action.REPLACE;
  }

  /**
   * Whether the hub has the backup's values but other managers, as it would if a restore was cut
   * off. A field that the next apply drops would then stay.
   */
  public boolean lacksItsManagers() {
    return action == Action.UNCHANGED
        // A request is never applied again, and the backup's copy would turn it into history.
        && !wanted.is(GroupKind.REQUEST)
        && stored
            .filter(
                it -> it.statesTheSameAs(wanted) && !it.managers().containsAll(wanted.managers()))
            .isPresent();
  }

  RestoreStep stating(FleetObject other) {
    return new RestoreStep(stage, action, other, stored, note);
  }

  /** The object as it will be, but for its owners. */
  public FleetObject result() {
    return stored
        .map(object -> writes() ? object.restatedAs(wanted) : object)
        .orElseGet(() -> wanted.withOwners(List.of()));
  }

  /**
   * The object with references to those of its owners that the hub now has. A reference to any
   * other would have the garbage collector delete it, and a control plane's cluster with it.
   */
  public FleetObject withOwnersAmong(FleetObject object, Map<ObjectRef, FleetObject> hub) {
    var owners = new ArrayList<>(object.owners());
    for (var named : wanted.owners()) {
      var owner = named.findFor(wanted, hub).filter(found -> !found.isBeingDeleted()).orElse(null);
      if (owner == null) {
        continue;
      }
      if (owners.stream().anyMatch(named::namesTheSameAs)) {
        owners.replaceAll(each -> each.namesTheSameAs(named) ? each.withUidOf(owner) : each);
      } else if (owners.isEmpty() || action == Action.CREATE) {
        // What has found another owner since the backup is that one's.
        owners.add(named.withUidOf(owner));
      }
    }
    return object.withOwners(owners);
  }
}
