package dev.fleetwarden.application.access;

import static dev.fleetwarden.application.Await.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.delivery.registry.FakeMember;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.delivery.object.Marks;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.ownership.LockedUsers;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.rbac.RoleContent;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GatewayAuthorizerTest extends GatewayFixture {
  private final GatewayAuthorizer authorizer =
      new GatewayAuthorizer(authenticator, registry, groups, locks);
  private final FakeMember one = open(FLEET, "one");
  private final BearerToken token = token(person("ann", "oidc:sre"));

  @Test
  void aPersonHasTheProvidersGroupsAndThoseOfTheMembersOwnFleet() {
    groups.put(FLEET, "shop", "ann");
    groups.put(OTHER, "admins", "ann");

    assertThat(authorizer.admit(token, one.id()))
        .isEqualTo(new GatewayDecision.Open(person("ann", "oidc:sre", "shop")));
  }

  @Test
  void aStrangerDoesNotLearnWhichMembersExist() {
    assertThat(List.of(one.id(), MemberId.of("fleet", "absent")))
        .map(member -> authorizer.admit(unknownToken(), member))
        .containsOnly(new GatewayDecision.NotSignedIn());
  }

  @Test
  void aClosedSuspendedOrDuplicateMemberLooksLikeNone() {
    var closed = fleet.add("closed");
    enrol(closed);
    var suspended = open(FLEET, "suspended");
    suspend(suspended);

    assertThat(List.of(closed.id(), suspended.id(), enrolTwin(one), MemberId.of("other", "one")))
        .map(member -> authorizer.admit(token, member))
        .containsOnly(new GatewayDecision.NoSuchMember());
  }

  @Test
  void aMemberThatIsDownStillExists() {
    one.setDown(true);

    assertThat(authorizer.admit(token, one.id())).isInstanceOf(GatewayDecision.Open.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"group", "token", "gateway"})
  void aStreamOutlivesAGainAndNoLoss(String lost) {
    groups.put(FLEET, "shop", "ann");
    var admitted = ((GatewayDecision.Open) authorizer.admit(token, one.id())).person();
    groups.put(FLEET, "oncall", "ann");
    assertThat(authorizer.stillAdmits(token, one.id(), admitted)).isTrue();

    switch (lost) {
      case "group" -> groups.remove(FLEET, "shop");
      case "token" -> signOut.end(token);
      default -> enrol(one);
    }

    assertThat(authorizer.stillAdmits(token, one.id(), admitted)).isFalse();
  }

  @Test
  void nobodyIsAdmittedWhileSignInsCannotBeRead() {
    sessions.setDown(true);

    assertThatThrownBy(() -> authorizer.admit(token, one.id())).isInstanceOf(Unavailable.class);
  }

  @Test
  void aLockedPersonIsRefusedInThatFleetAloneAndTheirStreamsEnd() {
    var elsewhere = open(OTHER, "one");
    var admitted = ((GatewayDecision.Open) authorizer.admit(token, one.id())).person();

    locks.lock(FLEET, "ann");

    assertThat(authorizer.admit(token, one.id())).isEqualTo(new GatewayDecision.Locked());
    assertThat(authorizer.stillAdmits(token, one.id(), admitted)).isFalse();
    assertThat(authorizer.admit(token, elsewhere.id())).isInstanceOf(GatewayDecision.Open.class);
  }

  @Test
  void aMembersRecordCountsBeforeARestoredHubHasMadeTheLockAgain() {
    var record = ObjectKey.of(LockedUsers.RECORDS, "record");
    var marks = Marks.FLEETWARDEN.stamp(Metadata.NONE, new PolicyId("AccessLock", FLEET, "ann"));
    one.put(record, marks.withAnnotation(LockedUsers.MARK, "ann"), RoleContent.allowing(List.of()));
    assertThat(authorizer.admit(token, one.id())).isEqualTo(new GatewayDecision.Locked());

    one.remove(record);
    assertThat(authorizer.admit(token, one.id())).isInstanceOf(GatewayDecision.Open.class);
  }

  @Test
  void aMemberThatWasDownIsAskedForItsRecordsWhenItReturns() {
    var marks = Marks.FLEETWARDEN.stamp(Metadata.NONE, new PolicyId("AccessLock", FLEET, "ann"));
    one.put(
        ObjectKey.of(LockedUsers.RECORDS, "record"),
        marks.withAnnotation(LockedUsers.MARK, "ann"),
        RoleContent.allowing(List.of()));
    one.list(LockedUsers.RECORDS, Listing.PENDING);
    one.setDown(true);
    soon().until(() -> registry.link(one.id()).isEmpty());
    authorizer.admit(token, one.id());
    one.setDown(false);
    soon().until(() -> registry.link(one.id()).isPresent());

    var decision = CompletableFuture.supplyAsync(() -> authorizer.admit(token, one.id()));
    soon().until(() -> one.watched().contains(LockedUsers.RECORDS));
    one.list(LockedUsers.RECORDS, null);

    assertThat(decision.join()).isEqualTo(new GatewayDecision.Locked());
  }
}
