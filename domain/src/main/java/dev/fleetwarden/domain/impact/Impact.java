package dev.fleetwarden.domain.impact;

import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.fleet.MemberId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * What the changed sets would do to a fleet's objects. What is true of several members is held
 * once.
 *
 * @param sets those that would write to some member
 * @param objects how many were replayed, with those that come of templates
 * @param distinct how many of them a server was asked about
 */
public record Impact(
    Set<PolicyId> sets,
    Map<WorkloadVerdict, List<MemberId>> findings,
    Map<Undecided, List<MemberId>> undecided,
    long objects,
    long distinct) {

  /** The findings of one set that hold on just these members, by namespace and workload. */
  public record Group(PolicyId set, List<MemberId> members, List<WorkloadVerdict> findings) {}

  /** The groups of the most members come first. */
  public List<Group> groups() {
    var grouped = new HashMap<Group, List<WorkloadVerdict>>();
    findings.forEach(
        (finding, members) ->
            grouped
                .computeIfAbsent(
                    new Group(finding.verdict().set(), members, List.of()), _ -> new ArrayList<>())
                .add(finding));
    return grouped.entrySet().stream()
        .map(
            each ->
                new Group(
                    each.getKey().set(),
                    each.getKey().members(),
                    each.getValue().stream().sorted(WorkloadVerdict.ORDER).toList()))
        .sorted(
            Comparator.comparing(Group::set)
                .thenComparingInt(group -> -group.members().size())
                .thenComparing(group -> group.members().toString()))
        .toList();
  }

  /** Each is counted once, on however many members it is. */
  public long workloads(Predicate<Verdict> some) {
    return findings.keySet().stream()
        .filter(each -> some.test(each.verdict()))
        .map(WorkloadVerdict::workload)
        .distinct()
        .count();
  }

  public boolean newlyDenies() {
    return findings.keySet().stream().anyMatch(WorkloadVerdict::isNewDenial);
  }

  public boolean hasFailed() {
    return undecided.keySet().stream()
        .anyMatch(each -> each.severity() == Undecided.Severity.FAILED);
  }

  /** Whether no new denial can have been missed. */
  public boolean isComplete() {
    return undecided.keySet().stream().allMatch(each -> each.severity() == Undecided.Severity.NOTE);
  }

  /** Adds one member at a time. */
  public static final class Builder {
    private final Set<PolicyId> sets = new TreeSet<>();
    private final Map<WorkloadVerdict, List<MemberId>> findings = new HashMap<>();
    private final Map<Undecided, List<MemberId>> undecided = new LinkedHashMap<>();

    public void add(MemberId member, Set<PolicyId> changed, WorkloadVerdicts found) {
      sets.addAll(changed);
      found
          .findings()
          .forEach(each -> findings.computeIfAbsent(each, _ -> new ArrayList<>()).add(member));
      found.undecided().forEach(each -> add(member, each));
    }

    public void add(MemberId member, Undecided more) {
      undecided.computeIfAbsent(more, _ -> new ArrayList<>()).add(member);
    }

    public Impact build(long objects, long distinct) {
      return new Impact(
          Collections.unmodifiableSet(sets),
          Collections.unmodifiableMap(findings),
          Collections.unmodifiableMap(undecided),
          objects,
          distinct);
    }
  }
}
