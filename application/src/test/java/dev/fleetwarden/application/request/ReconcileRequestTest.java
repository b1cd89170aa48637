package dev.fleetwarden.application.request;

import static dev.fleetwarden.application.Await.soon;
import static dev.fleetwarden.application.request.AnswerRequest.Answer.APPROVE;
import static dev.fleetwarden.application.request.AnswerRequest.Answer.REVOKE;
import static dev.fleetwarden.application.request.RequestFixture.ANN;
import static dev.fleetwarden.application.request.RequestFixture.BOB;
import static dev.fleetwarden.application.request.RequestFixture.CY;
import static dev.fleetwarden.application.request.RequestFixture.FLEET;
import static dev.fleetwarden.application.request.RequestFixture.terms;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.delivery.EngineFixture;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.rbac.BindingContent;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.rbac.RoleRef;
import dev.fleetwarden.domain.rbac.Subject;
import dev.fleetwarden.domain.rbac.Window;
import dev.fleetwarden.domain.request.RequestState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReconcileRequestTest extends RequestCase {
  @Test
  void anApprovedRequestIsAnExpiringBindingOnItsMemberAlone() {
    var two = hub.enrol(MemberId.of("fleet", "two"));
    hub.awaitReason(hub.ask("INC-1"), "Pending");
    assertThat(hub.one.writes()).isEmpty();

    var active = granted();

    var binding = hub.binding(active).orElseThrow();
    assertThat(BindingContent.of(binding))
        .isEqualTo(new BindingContent(RoleRef.clusterRole("edit"), List.of(Subject.user("ann"))));
    assertThat(Window.of(binding.metadata()).expiresAt()).hasValue(now.plus(Duration.ofHours(2)));
    assertThat(two.writes()).isEmpty();
    var inUse = new ActiveRequests(hub.requests, () -> now);
    assertThat(inUse.of("ann", hub.one.id())).containsExactly(active.request().id().name());
    assertThat(inUse.of("ann", two.id())).isEmpty();
    assertThat(inUse.of("bob", hub.one.id())).isEmpty();
    advance(Duration.ofHours(2));
    assertThat(inUse.of("ann", hub.one.id())).isEmpty();
  }

  @Test
  void itExpiresIsKeptForNinetyDaysAndThenGoes() {
    var active = granted();
    var id = active.request().id();
    assertThat(hub.pass(id)).isEqualTo(Next.after(Duration.ofHours(2)));

    advance(Duration.ofHours(2));
    hub.awaitReason(active, "Expired");

    assertThat(hub.binding(active)).isEmpty();
    assertThat(hub.journal)
        .containsExactly("Requested ann", "Approved bob", "Activated", "Expired");
    advance(Duration.ofDays(90).minusSeconds(1));
    assertThat(hub.pass(id)).isEqualTo(Next.after(Duration.ofSeconds(1)));
    advance(Duration.ofSeconds(1));
    hub.pass(id);
    assertThat(hub.requests.all()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"ann, lock", "bob, lock", "ann, group", "bob, group"})
  void itIsRevokedWhenEitherPersonIsLockedOrLeavesTheGroup(String user, String how) {
    var active = granted();

    if (how.equals("lock")) {
      hub.locks.lock(FLEET, user);
    } else {
      hub.groups.remove(FLEET, user.equals("ann") ? "sre" : "leads");
    }

    assertThat(hub.awaitReason(active, "Revoked").readiness().message()).contains(user + " is");
    assertThat(hub.binding(active)).isEmpty();
  }

  @Test
  void aProvidersGroupCountsUntilTheProviderSaysOtherwise() {
    var dan = signIn("dan", "sre");
    var asked = hub.asking.ask(dan, FLEET, terms("x"), Optional.empty());
    hub.answer(asked, BOB, APPROVE);
    sessions.all().forEach(session -> sessions.remove(session.name()));
    hub.awaitReason(asked, "Active");

    signIn("dan");

    hub.awaitReason(asked, "Revoked");
    assertThat(hub.binding(asked)).isEmpty();
  }

  @Test
  void aCopyOfAnActiveRequestsBindingOnAnotherMemberIsTakenBack() {
    var two = hub.enrol(MemberId.of("fleet", "two"));
    var active = granted();
    var binding = hub.binding(active).orElseThrow();

    two.put(binding.key(), binding.metadata(), binding.content());

    soon().until(() -> two.find(binding.key()).isEmpty());
    assertThat(hub.binding(active)).hasValue(binding);
  }

  @Test
  void aRevocationDoesNotWaitForTheHub() {
    var active = granted();
    hub.policies.remove(FLEET, "oncall");
    hub.requests.setDown(true);

    assertThatThrownBy(() -> hub.pass(active.request().id())).isInstanceOf(Unavailable.class);

    soon().until(() -> hub.binding(active).isEmpty());
    assertThat(hub.journal).doesNotContain("Revoked");
  }

  @Test
  void aRestartNeitherWritesToTheMemberNorAuditsAgain() {
    var active = granted();

    hub.restartLeader();
    hub.pass(active.request().id());
    hub.awaitReason(active, "Active");

    assertThat(hub.one.writes()).hasSize(1);
    assertThat(hub.journal).hasSize(3);
  }

  @Test
  void aRevocationOutlastsAMemberThatIsAwayAndARestart() {
    var active = granted();
    hub.one.setDown(true);
    hub.answer(active, ANN, REVOKE);
    hub.awaitReason(active, "Withdrawing");
    hub.restartLeader();
    advance(Duration.ofDays(91));
    hub.awaitReason(active, "Withdrawing");

    hub.one.setDown(false);

    soon()
        .until(
            () -> {
              hub.pass(active.request().id());
              return hub.requests.all().isEmpty();
            });
    assertThat(hub.binding(active)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void aRestoredRequestIsHistoryAndItsBindingGoes(boolean withStatus, boolean restart) {
    var active = granted();
    if (restart) {
      hub.stopLeader();
    }

    hub.requests.restore(active.request(), withStatus);
    if (restart) {
      hub.restartLeader();
    }

    hub.pass(active.request().id());
    soon().until(() -> hub.binding(active).isEmpty());
    advance(Duration.ofSeconds(10));
    assertThatThrownBy(() -> hub.answer(active, CY, APPROVE)).hasMessageContaining("backup");
    assertThat(hub.awaitReason(active, "NotGenuine").request().state())
        .isEqualTo(RequestState.REVOKED);
    assertThat(hub.journal).filteredOn("Activated"::equals).hasSize(1);
  }

  @Test
  void aBindingWhoseRequestABackupLacksGoesToo() {
    var active = granted();
    hub.stopLeader();
    hub.requests.remove(active);

    hub.restartLeader();

    soon().until(() -> hub.binding(active).isEmpty());
  }

  @Test
  void deletingARequestRevokesItAndIsAudited() {
    var active = granted();
    hub.requests.remove(active);

    hub.pass(active.request().id());

    soon().until(() -> hub.binding(active).isEmpty());
    assertThat(hub.journal).endsWith("Revoked");
  }

  @Test
  void aStepIsAuditedOnceThoughTheWriteOfThatFails() {
    var asked = hub.ask("x");
    hub.requests.beforeNext("update", () -> hub.answer(asked, BOB, APPROVE));

    hub.awaitReason(asked, "Active");

    assertThat(hub.journal).containsExactly("Requested ann", "Approved bob", "Activated");
  }

  @Test
  void aRoleThatTheMemberLacksIsAFailure() {
    hub.one.remove(ObjectKey.of(RbacKinds.CLUSTER_ROLE, "edit"));
    var active = hub.answer(hub.ask("x"), BOB, APPROVE);

    assertThat(hub.awaitReason(active, "Failed").readiness().message())
        .contains("ClusterRole/edit does not exist");
  }

  @Test
  void soIsARoleThatTheHubMayNotBindButNotAMemberThatIsAway() {
    hub.one.intercept(_ -> Optional.of(EngineFixture.FORBIDDEN));
    var active = hub.answer(hub.ask("x"), BOB, APPROVE);
    hub.awaitReason(active, "Failed");

    hub.one.setDown(true);

    hub.awaitReason(active, "Granting");
  }
}
