package dev.fleetwarden.application.delivery;

import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.delivery.placement.PolicyTarget;
import dev.fleetwarden.domain.delivery.policy.Assignment;
import dev.fleetwarden.domain.delivery.policy.Report;
import dev.fleetwarden.domain.fleet.MemberStatus;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One member's assignments and reports, which the policies and its worker share. */
final class AssignmentStore {
  private final Map<PolicyId, Assignment> assignments = new ConcurrentHashMap<>();
  private final Map<PolicyId, Report> reports = new HashMap<>();
  private final Set<PolicyId> held = new HashSet<>();

  /** What policies will need that the worker has yet to be given. */
  private final Map<PolicyId, Set<ResourceKind>> expected = new ConcurrentHashMap<>();

  /**
   * The policies whose last report, if any, no longer counts, and that the worker has yet to see.
   */
  private Set<PolicyId> news = new HashSet<>();

  Optional<Assignment> assignment(PolicyId policy) {
    return Optional.ofNullable(assignments.get(policy));
  }

  Set<PolicyId> assigned() {
    return Set.copyOf(assignments.keySet());
  }

  void expect(PolicyId policy, Set<ResourceKind> kinds) {
    expected.put(policy, kinds);
  }

  void stopExpecting(PolicyId policy) {
    expected.remove(policy);
  }

  Collection<Set<ResourceKind>> expected() {
    return expected.values();
  }

  synchronized Set<PolicyId> takeNews() {
    var taken = news;
    taken.forEach(this::stopExpecting);
    news = new HashSet<>();
    return taken;
  }

  /** Whether this is news. */
  synchronized boolean assign(Assignment assignment) {
    if (assignment.equals(assignments.get(assignment.policy()))) {
      return false;
    }
    assignments.put(assignment.policy(), assignment);
    news.add(assignment.policy());
    return true;
  }

  /** Whether this is news. */
  synchronized boolean dismiss(PolicyId policy) {
    boolean wasExpected = expected.remove(policy) != null;
    reports.remove(policy);
    held.remove(policy);
    if (assignments.remove(policy) == null) {
      return wasExpected;
    }
    news.add(policy);
    return true;
  }

  /** Whether this is news. */
  synchronized boolean file(Report report) {
    var policy = report.assignment().policy();
    if (!assignments.containsKey(policy)) {
      return false;
    }
    if (report.holds().orElse(false)) {
      held.add(policy);
    } else if (report.holds().isPresent()) {
      held.remove(policy);
    }
    return !news.contains(policy) && !report.equals(reports.put(policy, report));
  }

  synchronized Set<PolicyId> held() {
    return Set.copyOf(held);
  }

  synchronized void presumeHeld(PolicyId policy) {
    held.add(policy);
  }

  /** What a member said before an outage is no evidence after it. */
  synchronized void forgetReports() {
    reports.clear();
    news.addAll(assignments.keySet());
  }

  synchronized PolicyTarget target(MemberStatus status, Intent intent) {
    return new PolicyTarget(
        status,
        intent.options().selects(status.member()),
        held.contains(intent.id()),
        Optional.ofNullable(reports.get(intent.id())));
  }
}
