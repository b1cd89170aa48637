package dev.fleetwarden.application.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.controlplane.ActionFailed;
import dev.fleetwarden.domain.discovery.ClusterOwner;
import dev.fleetwarden.domain.discovery.DiscoveredCluster;
import dev.fleetwarden.domain.discovery.ExistingMember;
import dev.fleetwarden.domain.discovery.ExistingMember.Discovered;
import dev.fleetwarden.domain.label.Labels;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FollowClusterTest {
  private static final Labels PROD = Labels.of("env", "prod");
  private static final ClusterOwner OWNER = new ClusterOwner("clusters.example/v2", "uid");
  private static final Discovered MEMBER = new Discovered(OWNER, PROD, Set.of("env"));

  private final FakeMemberEntries fleet = new FakeMemberEntries();

  @Test
  void aClusterIsAMemberFromWhenItIsUpUntilItGoes() {
    follow(PROD, false);
    assertThat(fleet.member()).isEqualTo(new ExistingMember.Nobody());

    follow(PROD, true);
    follow(PROD, false);
    assertThat(fleet.member()).isEqualTo(MEMBER);
    assertThat(fleet.version()).as("writes").isOne();

    FollowCluster.run(Optional.empty(), fleet.look());
    assertThat(fleet.member()).isEqualTo(new ExistingMember.Nobody());
  }

  @Test
  void copiedLabelsFollowTheClusterAndAPersonsStay() {
    fleet.set(new Discovered(OWNER, PROD.with("team", "ours"), Set.of("env")));

    follow(Labels.of("ring", "a"), false);

    assertThat(fleet.member())
        .isEqualTo(
            new Discovered(OWNER, Labels.of("ring", "a").with("team", "ours"), Set.of("ring")));
  }

  @Test
  void theOwnerIsNamedAtTheVersionThatIsReadNow() {
    fleet.set(new Discovered(new ClusterOwner("clusters.example/v1", "uid"), PROD, Set.of("env")));

    follow(PROD, true);

    assertThat(fleet.member()).isEqualTo(MEMBER);
  }

  @Test
  void aRestoredMemberWaitsForItsClusterAndIsTakenBack() {
    var restored = new ExistingMember.Restored(PROD, Set.of("env"));
    fleet.set(restored);

    FollowCluster.run(Optional.empty(), fleet.look());
    assertThat(fleet.member()).isEqualTo(restored);

    follow(PROD, false);
    assertThat(fleet.member()).isEqualTo(MEMBER);
  }

  @Test
  void aPersonsMemberIsNeverTouchedEvenIfItCameAfterTheLook() {
    var old = fleet.look();
    fleet.set(new ExistingMember.Foreign());

    assertThatThrownBy(
            () -> FollowCluster.run(Optional.of(new DiscoveredCluster(OWNER, PROD, true)), old))
        .isInstanceOf(ActionFailed.class);
    follow(PROD, true);
    FollowCluster.run(Optional.empty(), fleet.look());

    assertThat(fleet.member()).isEqualTo(new ExistingMember.Foreign());
  }

  @Test
  void aFailureIsPassedOnAndALostReplyCostsNoSecondWrite() {
    fleet.faults.disconnect();
    assertThatThrownBy(() -> follow(PROD, true)).hasMessage("disconnected");
    fleet.faults.reconnect();
    fleet.faults.loseReply("write");
    assertThatThrownBy(() -> follow(PROD, true)).hasMessage("timed out");

    follow(PROD, true);

    assertThat(fleet.member()).isEqualTo(MEMBER);
    assertThat(fleet.version()).isOne();
  }

  private void follow(Labels labels, boolean up) {
    FollowCluster.run(Optional.of(new DiscoveredCluster(OWNER, labels, up)), fleet.look());
  }
}
