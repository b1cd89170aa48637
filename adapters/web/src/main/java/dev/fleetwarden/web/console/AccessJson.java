package dev.fleetwarden.web.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.application.access.MyAccess;
import dev.fleetwarden.application.review.FleetAnswers;
import dev.fleetwarden.domain.access.Entitlement;
import dev.fleetwarden.domain.access.MemberAnswer;
import dev.fleetwarden.domain.access.UnknownWord;
import dev.fleetwarden.domain.access.gateway.MemberAddresses;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.kubeclient.resource.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Who has what, as the console's scripts read it. A grant that many members share is told once. */
final class AccessJson {
  private static final int PROJECTS_NAMED = 12;

  private AccessJson() {}

  static ObjectNode of(FleetAnswers<MemberAnswer> found) {
    var json = Json.object().put("answered", found.answers().size());
    var observed = json.putObject("observedAt");
    found
        .answers()
        .keySet()
        .forEach(member -> observed.put(member.value(), found.observedAt(member).toString()));
    var grants = json.putArray("grants");
    var grantees = sharers(found.answers(), MemberAnswer::grantees);
    grantees.forEach(
        (grantee, members) -> {
          var grant = grant(grantee.entitlement()).put("builtIn", grantee.builtIn());
          grantee.users().forEach(grant.putArray("users")::add);
          grantee.reason().ifPresent(reason -> grant.put("reason", reason));
          members.forEach(grant.putArray("members")::add);
          grants.add(grant);
        });
    var omitted = json.putArray("omitted");
    var alike = sharers(found.omitted(), List::of);
    alike.forEach(
        (why, members) -> {
          var omission =
              omitted
                  .addObject()
                  .put("reason", Words.pascalCase(why.reason()))
                  .put("message", why.message());
          members.forEach(omission.put("gap", why.leavesGap()).putArray("members")::add);
        });
    UnknownWord.warnings(found.answers()).forEach(json.putArray("warnings")::add);
    return json;
  }

  static ObjectNode of(MyAccess.Summary summary, Session session, MemberAddresses addresses) {
    var json =
        Json.object()
            .put("user", session.person().name())
            .put("expiresAt", session.expiresAt().toString());
    session.person().groups().forEach(json.putArray("groups")::add);
    var userGroups = json.putObject("userGroups");
    summary
        .userGroups()
        .forEach((fleet, names) -> names.forEach(userGroups.putArray(fleet.value())::add));
    summary.missed().stream().map(MemberId::toString).forEach(json.putArray("missed")::add);
    json.put("inDoubt", summary.isInDoubt());
    var members = json.putArray("members");
    var byFleet = new LinkedHashMap<FleetName, Map<MemberName, List<Entitlement>>>();
    for (var each : summary.members()) {
      var held = byFleet.computeIfAbsent(each.member().fleet(), _ -> new LinkedHashMap<>());
      held.put(each.member().name(), each.grants());
      var member =
          members
              .addObject()
              .put("fleet", each.member().fleet().value())
              .put("name", each.member().name().value())
              .put("server", addresses.of(each.member()))
              .put("projectCount", each.projects().size());
      each.person().groups().forEach(member.putArray("groups")::add);
      each.projects().stream().limit(PROJECTS_NAMED).forEach(member.putArray("projects")::add);
    }
    var grants = json.putArray("grants");
    for (var fleet : byFleet.entrySet()) {
      for (var shared : sharers(fleet.getValue(), all -> all).entrySet()) {
        var grant = grant(shared.getKey()).put("fleet", fleet.getKey().value());
        shared.getValue().forEach(grant.putArray("members")::add);
        grants.add(grant);
      }
    }
    return json;
  }

  /** The names of the members that have each part, in the order of first appearance. */
  private static <V, P> Map<P, List<String>> sharers(
      Map<MemberName, V> byMember, Function<V, List<P>> parts) {
    var sharers = new LinkedHashMap<P, List<String>>();
    for (var member : byMember.entrySet()) {
      for (var part : parts.apply(member.getValue())) {
        sharers.computeIfAbsent(part, _ -> new ArrayList<>()).add(member.getKey().value());
      }
    }
    return sharers;
  }

  private static ObjectNode grant(Entitlement entitlement) {
    var subject = entitlement.subject();
    var json =
        Json.object()
            .put("subjectKind", Words.pascalCase(subject.kind()))
            .put(
                "subject",
                subject.namespace().isEmpty()
                    ? subject.name()
                    : subject.namespace() + "/" + subject.name())
            .put("namespace", entitlement.namespace())
            .put("binding", entitlement.binding().name())
            .put("role", entitlement.role().toString());
    entitlement.window().expiresAt().ifPresent(end -> json.put("expiresAt", end.toString()));
    entitlement.resourceNames().forEach(json.putArray("only")::add);
    return json.set("rules", RuleJson.of(entitlement.rules()));
  }
}
