package dev.fleetwarden.domain.lock;

import dev.fleetwarden.domain.access.EffectiveAccess;
import dev.fleetwarden.domain.access.Entitlement;
import dev.fleetwarden.domain.access.GatewayAccess;
import dev.fleetwarden.domain.access.Grantee;
import dev.fleetwarden.domain.access.MemberAnswer;
import dev.fleetwarden.domain.access.Question;
import dev.fleetwarden.domain.access.Requester;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.ownership.LockedUsers;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.FleetName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The locks that one member records, of any fleet, and what they leave of its RBAC. */
public final class MemberLocks {
  private final Snapshot member;
  private final Map<String, List<LiveObject>> records;

  /** The snapshot must know the {@link #footprint}. */
  public MemberLocks(Snapshot member) {
    this.member = member;
    records =
        LockedUsers.recordsOn(member).stream().collect(Collectors.groupingBy(LockedUsers::userOf));
  }

  /** These kinds, RBAC, and the admission policies of a member that has a lock. */
  public static Function<Snapshot, Set<ResourceKind>> footprint(Set<ResourceKind> others) {
    return listedSoFar ->
        Stream.of(others, EffectiveAccess.KINDS, LockKind.ANY.footprint(listedSoFar))
            .flatMap(Set::stream)
            .collect(Collectors.toSet());
  }

  /** The fleet's locks of this user. */
  public List<PolicyId> of(String user, FleetName fleet) {
    return records.getOrDefault(user, List.of()).stream()
        .map(LockedUsers::ownerOf)
        .filter(id -> id.kind().equals(AccessLock.NAME) && id.fleet().equals(fleet))
        .sorted()
        .toList();
  }

  public boolean has(String user) {
    return records.containsKey(user);
  }

  /** Whether an admission policy denies the user's writes. */
  public boolean denies(String user) {
    return records.getOrDefault(user, List.of()).stream()
        .anyMatch(
            record ->
                AccessLock.recordedIn(record)
                    .filter(lock -> new LockObjects(LockedUsers.ownerOf(record), lock).deny(member))
                    .isPresent());
  }

  /** The gateway of this fleet, whose groups have no locked user in them. */
  public GatewayAccess applyTo(GatewayAccess gateway, FleetName fleet) {
    return gateway.without(LockedUsers.recordedOn(member, fleet));
  }

  /** What a user may do, of all that RBAC allows them. One who has a way round may do it all. */
  public List<Entitlement> applyTo(String user, List<Entitlement> held) {
    if (!denies(user) || bypassAmong(held).isPresent()) {
      return held;
    }
    return held.stream()
        .map(
            each ->
                each.with(
                    each.rules().stream()
                        .flatMap(rule -> AdmissionBlindSpots.unseenPartOf(rule).stream())
                        .toList()))
        .filter(each -> !each.rules().isEmpty())
        .toList();
  }

  /** Leaves out those whom a lock stops, and says why it does not stop the rest. */
  public MemberAnswer applyTo(Question question, MemberAnswer answer) {
    if (records.isEmpty()) {
      return answer;
    }
    var access = EffectiveAccess.of(member);
    var grantees = new ArrayList<Grantee>();
    for (var grantee : answer.grantees()) {
      var user = grantee.entitlement().subject().userName().filter(this::has).orElse(null);
      if (user == null) {
        grantees.add(grantee);
        continue;
      }
      gapIn(user, question, access)
          .map(gap -> "locked, but " + gap + grantee.reason().map("; "::concat).orElse(""))
          .ifPresent(
              why ->
                  grantees.add(
                      new Grantee(
                          grantee.entitlement(),
                          grantee.users(),
                          Optional.of(why),
                          grantee.builtIn())));
    }
    return new MemberAnswer(grantees, answer.unknown());
  }

  private Optional<String> gapIn(String user, Question question, EffectiveAccess access) {
    if (!denies(user)) {
      return Optional.of("this member lacks the lock's admission policy");
    }
    return bypassAmong(access.heldBy(Requester.withBuiltInGroups(user, List.of())))
        .map("can "::concat)
        .or(
            () ->
                AdmissionBlindSpots.sees(question)
                    ? Optional.empty()
                    : Optional.of("admission does not see this"));
  }

  private static Optional<String> bypassAmong(List<Entitlement> held) {
    return held.stream()
        .flatMap(each -> AdmissionBlindSpots.bypassThrough(each).stream())
        .findFirst();
  }
}
