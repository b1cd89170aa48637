package dev.fleetwarden.domain.review;

import dev.fleetwarden.domain.lock.AccessLock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The order of an apply's writes. An operator acts on each at once, and new labels or a group's new
 * users under an old policy can grant, or withdraw, what neither state does.
 */
public final class ApplyOrder {
  private static final String GROUP = "UserGroup";
  private static final String TEMPLATE = "ProjectTemplate";

  private ApplyOrder() {}

  /** Writes in their order, and what a running operator must have done before the next batch. */
  public record WriteBatch(List<Step> steps, List<Awaited> awaited) {}

  /** One write: of the edit's file, or of a stand-in that a later batch replaces with the file. */
  public record Step(HubEdit edit, HubObject written) {
    public boolean isLast() {
      return written.equals(edit.file());
    }
  }

  /** An object of the hub's, and what must be true of it unless it does not exist. */
  public record Awaited(HubObject object, Predicate<HubObject> isDone) {}

  /** Within a batch, the edits keep their order. */
  public static List<WriteBatch> of(List<HubEdit> edits) {
    var policies = edits.stream().filter(ApplyOrder::changesAPolicy).toList();
    boolean relabels = edits.stream().anyMatch(HubEdit::relabels);
    var locks = new ArrayList<Step>();
    var suspensions = new ArrayList<Step>();
    var fleet = new ArrayList<Step>();
    var others = new ArrayList<Step>();
    var openings = new ArrayList<Step>();
    for (var edit : edits) {
      if (is(edit, AccessLock.NAME)) {
        locks.add(new Step(edit, edit.file()));
      } else if (makesUpTheFleet(edit)) {
        stage(new Step(edit, policies.isEmpty() ? edit.file() : closed(edit)), fleet, openings);
      } else if (relabels && mustBeSuspended(edit)) {
        stage(suspension(edit), suspensions, others);
      } else {
        others.add(new Step(edit, edit.file()));
      }
    }
    return List.of(
        new WriteBatch(locks, List.of()),
        new WriteBatch(suspensions, finished(suspensions.stream().map(Step::edit).toList())),
        new WriteBatch(fleet, policies.isEmpty() ? List.of() : relabelledMembers(edits)),
        new WriteBatch(others, openings.isEmpty() ? List.of() : finished(policies)),
        new WriteBatch(openings, List.of()));
  }

  private static void stage(Step step, List<Step> early, List<Step> late) {
    early.add(step);
    if (!step.isLast()) {
      late.add(new Step(step.edit(), step.edit().file()));
    }
  }

  private static boolean changesAPolicy(HubEdit edit) {
    return (edit.file().category() == HubObject.Category.POLICY || is(edit, TEMPLATE))
        && edit.changesAStoredSpec();
  }

  private static boolean mustBeSuspended(HubEdit edit) {
    return changesAPolicy(edit) && edit.before().filter(HubObject::isSuspendedPolicy).isEmpty();
  }

  private static boolean makesUpTheFleet(HubEdit edit) {
    return switch (edit.file().category()) {
      case MEMBER, CONTROL_PLANE -> true;
      case POLICY, OTHER -> is(edit, GROUP);
    };
  }

  /** The field is ours alone then, so the file's own apply drops it, also in a later run. */
  private static Step suspension(HubEdit edit) {
    var file = edit.file();
    return new Step(edit, file.stating(Staging.suspended(edit.storedFields(), file.fields())));
  }

  /** The file, less whoever it would let in through the gateway. */
  private static HubObject closed(HubEdit edit) {
    var file = edit.file();
    if (is(edit, GROUP)) {
      return file.stating(Staging.withNoNewUser(edit.storedFields(), file.fields()));
    }
    return file.category() == HubObject.Category.MEMBER
        ? file.stating(Staging.withNoNewGateway(edit.storedFields(), file.fields()))
        : file;
  }

  private static List<Awaited> finished(List<HubEdit> policies) {
    return policies.stream()
        .map(edit -> new Awaited(edit.file(), stored -> !Staging.awaitsOperator(stored.fields())))
        .toList();
  }

  /** It is the operator that gives a control plane's labels to its member. */
  private static List<Awaited> relabelledMembers(List<HubEdit> edits) {
    return edits.stream()
        .flatMap(
            edit ->
                edit
                    .memberToRelabel()
                    .map(member -> new Awaited(member, stored -> edit.pendingOn(stored).isEmpty()))
                    .stream())
        .toList();
  }

  private static boolean is(HubEdit edit, String kind) {
    return edit.file().id().kind().equals(kind);
  }
}
