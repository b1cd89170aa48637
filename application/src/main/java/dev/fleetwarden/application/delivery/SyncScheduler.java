package dev.fleetwarden.application.delivery;

import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.ownership.KnownPolicies;
import dev.fleetwarden.domain.delivery.ownership.LockedUsers;
import dev.fleetwarden.domain.delivery.plan.Plan;
import dev.fleetwarden.domain.delivery.policy.Assignment;
import dev.fleetwarden.domain.delivery.policy.DeliveryMode;
import dev.fleetwarden.domain.delivery.policy.IncrementalPlanner;
import dev.fleetwarden.domain.delivery.policy.PolicyDiff;
import dev.fleetwarden.domain.delivery.policy.Report;
import dev.fleetwarden.domain.delivery.retry.StepHistory;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.delivery.snapshot.SnapshotDiff;
import dev.fleetwarden.domain.fleet.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One member's assignments on one link: which must be planned again, and what comes of that. */
final class SyncScheduler {
  private static final System.Logger LOG = System.getLogger(SyncScheduler.class.getName());

  /** Nothing preempts a virtual thread, so planning stops for news and for other members. */
  private static final Duration TURN = Duration.ofMillis(10);

  private final Dispatcher writes;
  private final PolicyDiff.Source diffs;
  private final Observer observer;
  private final ReportGate reports;
  private final Map<PolicyId, SyncTask> tasks = new HashMap<>();

  /** Those that may have something to revoke, the latest first. They go ahead of all others. */
  private final SequencedSet<PolicyId> urgent = new LinkedHashSet<>();

  /** Those that fell due since the last turn. They go ahead of the backlog. */
  private final NavigableSet<PolicyId> fresh = new TreeSet<>();

  private final SequencedSet<PolicyId> backlog = new LinkedHashSet<>();

  /** Those whose last plan found anything amiss, or that have none. */
  private final Set<PolicyId> unsettled = new HashSet<>();

  /** Those that wait for another policy's write of the same object. */
  private final Set<PolicyId> contending = new HashSet<>();

  /** The locks that wait for a listing. No grant leaves before them. */
  private final Set<PolicyId> unlistedLocks = new HashSet<>();

  private LockedUsers locked = LockedUsers.NONE;

  /** No task's review is earlier. */
  private Optional<Instant> reviewAt = Optional.empty();

  interface Observer {
    /** The kinds must be observed from now on. */
    void needs(Set<ResourceKind> kinds);

    void writing(Assignment assignment);

    void report(Report report);
  }

  SyncScheduler(Dispatcher writes, PolicyDiff.Source diffs, Observer observer) {
    this.writes = writes;
    this.diffs = diffs;
    this.observer = observer;
    this.reports = new ReportGate(observer::report);
  }

  /** Calls for a new report, also if the assignment is the same. */
  void assign(Assignment assignment) {
    var policy = assignment.policy();
    var before = tasks.get(policy);
    if (before == null || !before.assignment().equals(assignment)) {
      writes.cancel(policy);
      var planner =
          before == null
              ? new IncrementalPlanner(assignment, diffs)
              : before.planner().followedBy(assignment);
      tasks.put(policy, new SyncTask(assignment, planner));
      if (before != null) {
        urgent.addFirst(policy);
      } else if (assignment.kind().locks()) {
        urgent.addLast(policy);
      }
    }
    reports.expect(policy);
    fresh.add(policy);
  }

  void dismiss(PolicyId policy) {
    writes.cancel(policy);
    tasks.remove(policy);
    List.of(urgent, fresh, backlog, unsettled, contending, unlistedLocks)
        .forEach(each -> each.remove(policy));
    reports.forget(policy);
  }

  void collectResults() {
    var done = writes.collect();
    fresh.addAll(done);
    for (var policy : done) {
      var task = tasks.get(policy);
      if (task != null && task.hasFailedToRevoke()) {
        urgent.addFirst(policy);
      }
    }
    if (!done.isEmpty()) {
      fresh.addAll(contending);
    }
  }

  void notice(SnapshotDiff changes, Snapshot observed) {
    if (!changes.isEmpty()) {
      tasks.forEach(
          (policy, task) -> {
            if (task.notice(changes, observed, writes)) {
              fresh.add(policy);
              if (task.isTamperedWith(changes, observed)) {
                urgent.addFirst(policy);
              }
            }
          });
    }
  }

  /** Has the policies planned again that name somebody who was locked or unlocked. */
  void setLocked(LockedUsers users) {
    if (users.equals(locked)) {
      return;
    }
    var changed = users.changedSince(locked);
    locked = users;
    for (var entry : tasks.entrySet()) {
      var task = entry.getValue();
      if (task.planner().noticeLocks(changed)) {
        // As for an edit: what follows is no drift, and no back-off of an earlier write delays it.
        writes.cancel(entry.getKey());
        entry.setValue(new SyncTask(task.assignment(), task.planner()));
        urgent.addFirst(entry.getKey());
      }
    }
  }

  /** Only a conflict, or an adoption, turns on whether another policy exists. */
  void knownPoliciesChanged() {
    fresh.addAll(unsettled);
  }

  /** Plans what is due for one turn. */
  void plan(Snapshot observed, KnownPolicies knownPolicies, Instant now) {
    long end = System.nanoTime() + TURN.toNanos();
    noticeTheTime(now);
    while (!urgent.isEmpty()) {
      var policy = urgent.removeFirst();
      fresh.remove(policy);
      backlog.remove(policy);
      plan(policy, observed, knownPolicies, now);
      if (System.nanoTime() - end > 0) {
        break;
      }
    }
    while (!fresh.isEmpty() && System.nanoTime() - end <= 0) {
      var policy = fresh.removeFirst();
      backlog.remove(policy);
      plan(policy, observed, knownPolicies, now);
    }
    backlog.addAll(fresh);
    fresh.clear();
    // At least one, or a policy that is always due could starve the rest.
    while (!backlog.isEmpty()) {
      plan(backlog.removeFirst(), observed, knownPolicies, now);
      if (System.nanoTime() - end > 0) {
        break;
      }
    }
    if (!hasBacklog() && unlistedLocks.isEmpty()) {
      writes.release();
    }
    for (var policy : writes.failing()) {
      Optional.ofNullable(tasks.get(policy))
          .flatMap(SyncTask::takeFirstFailures)
          .ifPresent(report -> reports.interim(report, now));
    }
    reports.releaseDue(now);
  }

  boolean needs(ResourceKind kind) {
    return tasks.values().stream().anyMatch(task -> task.planner().needs().contains(kind));
  }

  boolean hasBacklog() {
    return !backlog.isEmpty() || !urgent.isEmpty();
  }

  /** For when nothing is left to plan or to write. */
  void reportTheRest() {
    reports.releaseAll();
  }

  /** Whether each assignment has been carried out in full. */
  boolean areInOrder() {
    return unsettled.isEmpty();
  }

  Optional<Instant> reviewAt() {
    return Stream.concat(reviewAt.stream(), reports.dueAt().stream())
        .min(Comparator.naturalOrder());
  }

  private void noticeTheTime(Instant now) {
    if (reviewAt.isPresent() && !reviewAt.get().isAfter(now)) {
      reviewAt = Optional.empty();
      for (var task : tasks.values()) {
        var moment = task.reviewAt().orElse(null);
        if (moment != null && moment.isAfter(now)) {
          reviewBy(moment);
        } else if (moment != null) {
          urgent.addFirst(task.assignment().policy());
        }
      }
    }
  }

  private void reviewBy(Instant moment) {
    if (reviewAt.map(moment::isBefore).orElse(true)) {
      reviewAt = Optional.of(moment);
    }
  }

  private void plan(PolicyId policy, Snapshot observed, KnownPolicies knownPolicies, Instant now) {
    var task = tasks.get(policy);
    if (task == null) {
      return;
    }
    task.rest();
    contending.remove(policy);
    unlistedLocks.remove(policy);
    unsettled.add(policy);
    var assignment = task.assignment();
    if (writes.isWriting(policy) && !assignment.kind().revokes()) {
      return;
    }
    reports.discard(policy);
    try {
      var needs = task.planner().needs(observed);
      observer.needs(needs);
      if (observed.knows(needs)) {
        carryOut(task, task.planner().plan(observed, knownPolicies, locked, now), observed, now);
        return;
      }
      var obstacle = observed.obstacle(needs);
      if (obstacle.isEmpty() && assignment.kind().locks() && assignment.mode().spec().isPresent()) {
        unlistedLocks.add(policy);
      }
      if (obstacle.isPresent() && assignment.kind().revokes()) {
        revokeWhatIsKnown(task, observed, knownPolicies, now);
      }
      obstacle.ifPresent(cause -> reports.conclude(Report.unreadable(assignment, cause), now));
    } catch (RuntimeException defect) {
      // One policy's defect must not stop another's revocation.
      LOG.log(System.Logger.Level.ERROR, "Cannot plan " + policy, defect);
      reports.conclude(
          Report.unreadable(
              assignment,
              new Failure.Terminal(Failure.Reason.REJECTED, "internal error: " + defect)),
          now);
    }
  }

  /** A tenant can make one kind unreadable, by its size, and must not keep access by that. */
  private void revokeWhatIsKnown(
      SyncTask task, Snapshot observed, KnownPolicies knownPolicies, Instant now) {
    var ownership = task.assignment().ownership(knownPolicies).without(locked);
    var plan = task.assignment().planRevocations(ownership, observed, now);
    dispatch(task, task.review(plan, Map.of(), observed, now));
  }

  private void carryOut(SyncTask task, Plan plan, Snapshot observed, Instant now) {
    var policy = task.assignment().policy();
    var rivals = writes.rivals(task.assignment(), plan, observed);
    var due = task.review(plan, rivals, observed, now);
    dispatch(task, due);
    if (!rivals.isEmpty()) {
      contending.add(policy);
    } else if (writes.isWriting(policy)) {
      reports.interim(task.interimReport(plan, due, observed), now);
    } else if (!due.undecided()) {
      if (due.findings().isEmpty()) {
        unsettled.remove(policy);
      }
      var assignment = task.assignment();
      if (assignment.kind().locks() && assignment.mode() instanceof DeliveryMode.Withdraw) {
        // A lock has ended once the other policies have given back what it took.
        reports.concludeAtRest(task.report(plan, due, observed), now);
      } else {
        reports.conclude(task.report(plan, due, observed), now);
      }
    }
  }

  private void dispatch(SyncTask task, StepHistory.DueSteps due) {
    task.reviewAt().ifPresent(this::reviewBy);
    if (!due.steps().isEmpty()) {
      observer.writing(task.assignment());
    }
    writes.dispatch(task, due.steps());
  }
}
