package dev.fleetwarden.domain.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FleetTest {
  private static final ClusterId CLUSTER = new ClusterId("one");
  private static final Connection UP =
      new Connection.Connected("https://one", CLUSTER, new KubernetesVersion("v1.34.3"));
  private static final Member OLDER = enrolled("z-older", 1);
  private static final Member NEWER = enrolled("a-newer", 2);

  @Test
  void ofTwoMembersThatAreOneClusterTheOlderWins() {
    assertThat(reasons(new Standing(OLDER, UP))).containsExactly("Connected", "DuplicateMember");
  }

  @Test
  void theOlderKeepsItsPlaceWhileItIsDown() {
    var down = new Connection.Down(Connection.Cause.UNAUTHORIZED, "expired");

    assertThat(reasons(new Standing(OLDER.knownAs(CLUSTER), down)))
        .containsExactly("Unauthorized", "DuplicateMember");
    assertThat(reasons(new Standing(OLDER, down))).containsExactly("Unauthorized", "Connected");
  }

  @Test
  void theNewerWaitsOnlyForAnOlderMemberAtItsOwnAddress() {
    assertThat(reasons(new Standing(OLDER, new Connection.Connecting("https://one"))))
        .containsExactly("Connecting", "Connecting");
    assertThat(reasons(new Standing(OLDER, new Connection.Connecting("https://two"))))
        .containsExactly("Connecting", "Connected");
  }

  private static List<String> reasons(Standing older) {
    var fleet = Fleet.of(List.of(new Standing(NEWER, UP), older));
    return Stream.of(OLDER, NEWER)
        .map(member -> fleet.find(member.id().name()).orElseThrow().readiness().reason())
        .toList();
  }

  private static Member enrolled(String name, int second) {
    return new Member(
        MemberId.of("fleet", name),
        Labels.NONE,
        Instant.ofEpochSecond(second),
        Set.of(),
        Optional.empty());
  }
}
