package dev.fleetwarden.application.access;

import static dev.fleetwarden.application.Await.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.delivery.registry.FakeMember;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.MemberRights;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.rbac.Subject;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class RightsCacheTest extends GatewayFixture {
  private final FakeMember one = open(FLEET, "one");

  @Test
  void rightsAreWorkedOutAgainOnlyWhenTheMemberChanges() {
    var before = rights.require(one.id());
    assertThat(rights.require(one.id())).isSameAs(before);
    assertThat(before.isOfUseTo(person("ann"))).isFalse();

    grant(one, "shop", Subject.user("ann"), "get", "pods");

    assertThat(rights.require(one.id()).isOfUseTo(person("ann"))).isTrue();
  }

  @Test
  void aFirstListingIsWaitedFor() throws Exception {
    one.list(RbacKinds.ROLE, Listing.PENDING);
    var asking = new FutureTask<>(() -> rights.of(List.of(one.id())));
    var asker = Thread.startVirtualThread(asking);
    soon().until(() -> asker.getState() == Thread.State.TIMED_WAITING);

    one.list(RbacKinds.ROLE, null);

    assertThat(asking.get()).containsOnlyKeys(one.id());
  }

  @Test
  void whatWasKnownIsNotUsedWhileTheMemberCannotBeRead() {
    var two = open(FLEET, "two");
    var three = open(FLEET, "three");
    var four = open(FLEET, "four");
    var all = List.of(one.id(), two.id(), three.id(), four.id());
    assertThat(rights.of(all)).hasSize(4);

    two.setDown(true);
    three.list(RbacKinds.ROLE_BINDING, FORBIDDEN);
    enrol(four);

    assertThat(rights.of(all)).containsOnlyKeys(one.id());
    assertThatThrownBy(() -> rights.require(two.id()))
        .isInstanceOf(Unavailable.class)
        .hasMessageContaining("fleet/two");
  }

  @Test
  void onceStartedItWatchesGatewayMembersBeforeAnyoneAsks() {
    var closed = fleet.add("closed");
    enrol(closed);

    rights.start();
    var later = open(FLEET, "later");

    soon()
        .until(
            () ->
                one.watched().containsAll(MemberRights.KINDS)
                    && later.watched().containsAll(MemberRights.KINDS));
    assertThat(closed.watched()).isEmpty();
  }
}
