package dev.fleetwarden.domain.impact;

import dev.fleetwarden.domain.delivery.object.ObjectKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Collects one member's judgements under their workloads. Owners must come before what they own.
 */
public final class WorkloadVerdicts {
  private static final int NAMED_DOUBTS = 10;

  private final Map<ObjectKey, ObjectKey> workloads = new HashMap<>();
  private final Map<Slot, List<WorkloadVerdict>> findings = new HashMap<>();
  private final Set<Undecided> undecided = new LinkedHashSet<>();
  private final Map<String, Integer> doubts = new TreeMap<>();
  private Undecided.Severity severityOfDoubt = Undecided.Severity.NOTE;

  private record Slot(ObjectKey workload, String policy, Effect effect) {}

  /** The topmost owner that is known, or the object itself. It is remembered for what this owns. */
  public ObjectKey workloadOf(ApiObject stored) {
    var workload =
        stored
            .controller()
            // A static pod's owner is its node.
            .filter(owner -> !ApiObject.typeOf(owner.kind()).equals("Node"))
            .map(owner -> workloads.getOrDefault(owner, owner))
            .orElseGet(stored::key);
    if (Workloads.isWorkload(stored.kind()) && stored.controller().isPresent()) {
      workloads.put(stored.key(), workload);
    }
    return workload;
  }

  /** A policy's word on a workload is told once, and not again for each object that it manages. */
  public void add(
      ObjectKey workload, Replay replay, Judgement judgement, Undecided.Severity ofDoubt) {
    var judgedAs = replay.kind().kind().kind();
    judgement.verdicts().stream()
        .map(verdict -> new WorkloadVerdict(workload, judgedAs, verdict))
        .collect(
            Collectors.groupingBy(
                each -> new Slot(workload, each.verdict().policy(), each.verdict().effect())))
        .forEach(
            (slot, found) ->
                findings.merge(
                    slot, found, (first, next) -> isNew(first) || !isNew(next) ? first : next));
    var severity = judgement.validated() ? Undecided.Severity.NOTE : ofDoubt;
    judgement.doubt().ifPresent(why -> doubt(workload, judgedAs, why, severity));
  }

  public void add(Undecided more) {
    undecided.add(more);
  }

  List<WorkloadVerdict> findings() {
    return findings.values().stream().flatMap(List::stream).toList();
  }

  List<Undecided> undecided() {
    var all = new ArrayList<>(undecided);
    doubts.forEach(
        (kind, count) -> {
          if (count > NAMED_DOUBTS) {
            all.add(
                new Undecided(
                    severityOfDoubt,
                    (count - NAMED_DOUBTS) + " more of the kind " + kind + " could not be judged"));
          }
        });
    return all;
  }

  private void doubt(ObjectKey workload, String kind, String why, Undecided.Severity severity) {
    severityOfDoubt = Collections.min(List.of(severityOfDoubt, severity));
    var doubt =
        new Undecided(
            severity,
            workload + (workload.kind().kind().equals(kind) ? "" : " as a " + kind) + ": " + why);
    if (!undecided.contains(doubt) && doubts.merge(kind, 1, Integer::sum) <= NAMED_DOUBTS) {
      undecided.add(doubt);
    }
  }

  private static boolean isNew(List<WorkloadVerdict> found) {
    return found.stream().anyMatch(each -> each.verdict().isNew());
  }
}
