package dev.fleetwarden.application.access;

import dev.fleetwarden.application.access.signin.Authenticator;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.lock.LockDirectory;
import dev.fleetwarden.application.lock.RecordedLocks;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.GatewayAccess;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberStatus;
import java.util.Comparator;
import java.util.List;

/** Decides who reaches which member, and as whom. It works from memory. */
public final class GatewayAuthorizer {
  private final Authenticator authenticator;
  private final FleetRegistry registry;
  private final GroupDirectory groups;
  private final LockDirectory locks;
  private final RecordedLocks recordedLocks;

  public GatewayAuthorizer(
      Authenticator authenticator,
      FleetRegistry registry,
      GroupDirectory groups,
      LockDirectory locks) {
    this.authenticator = authenticator;
    this.registry = registry;
    this.groups = groups;
    this.locks = locks;
    this.recordedLocks = new RecordedLocks(registry);
  }

  public GatewayDecision admit(BearerToken token, MemberId member) {
    var session = authenticator.authenticate(token);
    if (session.isEmpty()) {
      return new GatewayDecision.NotSignedIn();
    }
    if (registry.find(member).filter(GatewayAuthorizer::isOpen).isEmpty()) {
      return new GatewayDecision.NoSuchMember();
    }
    var person = session.get().person();
    return locks.isLocked(member.fleet(), person.name())
            || recordedLocks
                .on(member)
                .orElseThrow(
                    () ->
                        new Unavailable("The hub has not yet read who is locked out of " + member))
                .contains(person.name())
        ? new GatewayDecision.Locked()
        : new GatewayDecision.Open(groups.current().in(member.fleet(), person));
  }

  /** Whether a stream that began as {@code admitted} may go on. */
  public boolean stillAdmits(BearerToken token, MemberId member, Person admitted) {
    return admit(token, member) instanceof GatewayDecision.Open(var now)
        && now.keepsAllOf(admitted);
  }

  static List<MemberId> openMembers(FleetRegistry registry, FleetName fleet) {
    return registry.fleet(fleet).members().values().stream()
        .filter(GatewayAuthorizer::isOpen)
        .map(MemberStatus::id)
        .sorted(Comparator.comparing(MemberId::name))
        .toList();
  }

  static boolean isOpen(MemberStatus status) {
    return GatewayAccess.reaches(status.member()) && !status.isDuplicate();
  }
}
