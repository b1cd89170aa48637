package dev.fleetwarden.application.impact;

import dev.fleetwarden.domain.admission.Family;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.object.Selection;
import dev.fleetwarden.domain.delivery.object.Write;
import dev.fleetwarden.domain.impact.AdmissionChange;
import dev.fleetwarden.domain.impact.ApiObject;
import dev.fleetwarden.domain.impact.PolicyChange;
import dev.fleetwarden.domain.impact.Replay;
import dev.fleetwarden.domain.impact.ServedApi;
import dev.fleetwarden.domain.impact.ServedKind;
import dev.fleetwarden.domain.impact.Undecided;
import dev.fleetwarden.domain.impact.WorkloadVerdicts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Replays one member's objects, a page at a time. */
final class MemberReplay implements PolicyChange.Source {
  private final MemberObjects member;
  private final Judge judge;
  private final Runnable afterPage;
  private final WorkloadVerdicts findings = new WorkloadVerdicts();

  MemberReplay(MemberObjects member, Judge judge, Runnable afterPage) {
    this.member = member;
    this.judge = judge;
    this.afterPage = afterPage;
  }

  /** What was found before a failure stands. */
  WorkloadVerdicts run(List<Write> writes) {
    try {
      replay(member.api(), writes);
    } catch (NoAnswer e) {
      fail(e);
    }
    return findings;
  }

  private void replay(ServedApi api, List<Write> writes) {
    var stored =
        Stream.of(Family.values())
            .flatMap(family -> Stream.of(family.policies(), family.bindings()))
            .flatMap(kind -> readAll(api, kind).stream())
            .toList();
    var policies = new PolicyChange(stored, writes);
    var change = policies.completedFrom(api, this);
    change.undecided().forEach(findings::add);
    var kinds = policies.kindsToList(api);
    if (kinds.isEmpty()) {
      return;
    }
    Undecided.ofVersions(api.version(), judge.version()).ifPresent(findings::add);
    var namespaces =
        readAll(api, ResourceKind.NAMESPACE).stream()
            .collect(Collectors.toMap(ApiObject::name, ApiObject::authored, (_, later) -> later));
    for (var kind : kinds) {
      try {
        member.list(kind, Selection.ALL, page -> judge(kind, page, policies, change, namespaces));
      } catch (NoAnswer e) {
        if (!e.isOfOneKind()) {
          throw e;
        }
        fail(e);
      }
    }
  }

  private void judge(
      ServedKind kind,
      List<ApiObject> page,
      PolicyChange policies,
      AdmissionChange change,
      Map<String, ApiObject> namespaces) {
    var replays = new ArrayList<Replay>();
    var workloads = new ArrayList<ObjectKey>();
    for (var object : page) {
      var own = policies.replaysOf(kind, object);
      replays.addAll(own);
      workloads.addAll(Collections.nCopies(own.size(), findings.workloadOf(object)));
    }
    var judgements = judge.judge(change, namespaces, replays);
    var ofDoubt = change.severityOfDoubt();
    for (int i = 0; i < replays.size(); i++) {
      findings.add(workloads.get(i), replays.get(i), judgements.get(i), ofDoubt);
    }
    afterPage.run();
  }

  @Override
  public List<ApiObject> read(ServedKind kind, Selection selection) {
    var objects = new ArrayList<ApiObject>();
    member.list(kind, selection, objects::addAll);
    return objects;
  }

  private void fail(NoAnswer cause) {
    findings.add(new Undecided(Undecided.Severity.FAILED, String.valueOf(cause.getMessage())));
  }
}
