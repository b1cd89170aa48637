package dev.fleetwarden.domain.backup;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.review.Staging;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The order of a restore's writes. An operator acts on each at once, and a member's older labels or
 * a group's older users under a later policy can grant what neither state does. So a rollback first
 * takes away, then changes the policies, and only then lets anyone in.
 */
public final class RestoreOrder {
  static final String SUSPEND = Member.Feature.SUSPENDED.field();

  private RestoreOrder() {}

  /**
   * Writes that may leave at once.
   *
   * @param awaited whether a running operator must act on them before the next batch
   */
  public record WriteBatch(List<RestoreStep> steps, boolean awaited) {}

  /** All writes but the namespaces'. An object may be written in two batches. */
  public static List<WriteBatch> of(RestorePlan plan) {
    var writes = plan.writes();
    var replaced = writes.stream().filter(step -> step.stored().isPresent()).toList();
    boolean rollsBack =
        replaced.stream()
            .anyMatch(
                step ->
                    step.stage() == RestoreStage.MEMBERS || step.stage() == RestoreStage.POLICIES);
    var stages = new TreeMap<RestoreStage, List<RestoreStep>>();
    var openings = new ArrayList<RestoreStep>();
    for (var step : writes) {
      var first = rollsBack ? closed(step) : step.wanted();
      stages.computeIfAbsent(step.stage(), _ -> new ArrayList<>()).add(step.stating(first));
      if (!first.equals(step.wanted())) {
        openings.add(step);
      }
    }
    stages.remove(RestoreStage.NAMESPACES);
    var batches = new ArrayList<WriteBatch>();
    var locks = stages.remove(RestoreStage.LOCKS);
    batches.add(new WriteBatch(requireNonNullElse(locks, List.of()), false));
    if (writes.stream().anyMatch(RestoreOrder::relabels)) {
      batches.add(
          new WriteBatch(replaced.stream().flatMap(RestoreOrder::suspension).toList(), true));
    }
    stages.forEach(
        (stage, steps) ->
            batches.add(
                new WriteBatch(steps, stage == RestoreStage.POLICIES && !openings.isEmpty())));
    batches.add(new WriteBatch(openings, false));
    return batches;
  }

  /** A control plane enrols its own member. */
  private static boolean relabels(RestoreStep step) {
    return step.stage() == RestoreStage.CONTROL_PLANES
        || (step.stage() == RestoreStage.MEMBERS
            && !step.stored().map(FleetObject::labels).equals(Optional.of(step.wanted().labels())));
  }

  private static Stream<RestoreStep> suspension(RestoreStep step) {
    return step.stored().stream()
        .filter(stored -> step.stage() == RestoreStage.POLICIES && !stored.has(SUSPEND))
        .map(
            stored ->
                step.stating(new FleetObject(Staging.suspended(stored.fields(), stored.fields()))));
  }

  /** What the step is to write, less whoever it would let in through the gateway. */
  private static FleetObject closed(RestoreStep step) {
    var stored = step.stored().map(FleetObject::fields).orElse(Tree.Mapping.EMPTY);
    var wanted = step.wanted().fields();
    return switch (step.stage()) {
      case GROUPS -> new FleetObject(Staging.withNoNewUser(stored, wanted));
      case MEMBERS -> new FleetObject(Staging.withNoNewGateway(stored, wanted));
      default -> step.wanted();
    };
  }
}
