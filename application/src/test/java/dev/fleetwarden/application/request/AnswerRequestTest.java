package dev.fleetwarden.application.request;

import static dev.fleetwarden.application.Await.soon;
import static dev.fleetwarden.application.request.AnswerRequest.Answer.APPROVE;
import static dev.fleetwarden.application.request.AnswerRequest.Answer.DENY;
import static dev.fleetwarden.application.request.AnswerRequest.Answer.REVOKE;
import static dev.fleetwarden.application.request.RequestFixture.ANN;
import static dev.fleetwarden.application.request.RequestFixture.BOB;
import static dev.fleetwarden.application.request.RequestFixture.CY;
import static dev.fleetwarden.application.request.RequestFixture.FLEET;
import static dev.fleetwarden.application.request.RequestFixture.policy;
import static dev.fleetwarden.application.request.RequestFixture.terms;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.request.RequestState;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class AnswerRequestTest extends RequestCase {
  @Test
  void anApprovalCostsTheHubOneWriteAndNoRead() {
    var asked = hub.ask("x");
    int writes = hub.requests.calls("update");

    assertThat(hub.answer(asked, BOB, APPROVE).request().state()).isEqualTo(RequestState.ACTIVE);

    assertThat(hub.requests.calls("update")).isEqualTo(writes + 1);
    assertThat(hub.requests.calls("read")).isZero();
  }

  @Test
  void nobodyApprovesTheirOwnThroughASecondSignInOrAGroup() {
    var asked = hub.asking.ask(signIn("ann"), FLEET, terms("x"), Optional.empty());
    var again = signIn("ann", "leads");
    assertThatThrownBy(() -> hub.answer(asked, again, APPROVE)).hasMessageContaining("their own");

    hub.groups.put(FLEET, "leads", "ann");
    var third = signIn("ann");
    assertThatThrownBy(() -> hub.answer(asked, third, APPROVE)).hasMessageContaining("their own");
  }

  @Test
  void anOlderSignInDoesNotKeepAGroupThatTheProviderHasTakenAway() {
    var asked = hub.ask("x");
    var older = signIn("dan", "leads");
    signIn("dan");

    assertThatThrownBy(() -> hub.answering.run(asked, older, APPROVE, ""))
        .hasMessageContaining("no approver");
  }

  @Test
  void aGroupThatANewerSignInBroughtIsRecordedWithTheApproval() {
    var asked = hub.ask("x");
    var older = signIn("dan");
    signIn("dan", "leads");
    advance(Duration.ofMinutes(1));

    hub.answer(asked, older, APPROVE);

    hub.awaitReason(asked, "Active");
  }

  @Test
  void ofAnApprovalAndADenialOnTwoReplicasTheFirstStands() {
    var asked = hub.ask("x");
    hub.requests.beforeNext("update", () -> hub.answer(asked, CY, DENY));

    assertThatThrownBy(() -> hub.answer(asked, BOB, APPROVE)).hasMessageContaining("Denied");

    assertThat(hub.awaitReason(asked, "Denied").request().approvers()).isEmpty();
    assertThat(hub.one.writes()).isEmpty();
  }

  @Test
  void twoReplicasLoseNoApprovalAndCountNoneTwice() {
    hub.policies.put(policy(FLEET, "oncall", 2));
    var byOne = hub.ask("x");
    var byTwo = hub.ask("y");

    hub.requests.beforeNext("update", () -> hub.answer(byOne, BOB, APPROVE));
    var once = hub.answer(byOne, BOB, APPROVE).request();
    hub.requests.beforeNext("update", () -> hub.answer(byTwo, CY, APPROVE));
    var both = hub.answer(byTwo, BOB, APPROVE).request();

    assertThat(once.state()).isEqualTo(RequestState.PENDING);
    assertThat(once.steps()).hasSize(2);
    assertThat(both.state()).isEqualTo(RequestState.ACTIVE);
    assertThat(both.approvers()).containsExactly("cy", "bob");
  }

  @Test
  void anAnswerThatChangesNothingIsCheckedAgainstTheHub() {
    var seen = hub.answer(hub.ask("x"), BOB, APPROVE);
    hub.answer(seen, ANN, REVOKE);

    assertThatThrownBy(() -> hub.answering.run(seen, BOB, APPROVE, ""))
        .hasMessageContaining("Revoked");
  }

  @Test
  void anApprovalWhoseAnswerWasLostCanBeRepeated() {
    var asked = hub.ask("x");
    hub.requests.timeOutNext("update");
    assertThatThrownBy(() -> hub.answer(asked, BOB, APPROVE)).isInstanceOf(Unavailable.class);
    var end = now.plus(Duration.ofHours(2));
    advance(Duration.ofMinutes(1));

    assertThat(hub.answer(asked, BOB, APPROVE).request().expiresAt()).hasValue(end);
    hub.awaitReason(asked, "Active");
    assertThat(hub.journal).containsExactly("Requested ann", "Approved bob", "Activated");
  }

  @Test
  void aViewIsAsOfNowThoughNoLeaderRuns() {
    var asked = hub.ask("x");
    assertThat(hub.viewing.list(BOB, false)).singleElement().matches(RequestView::awaitsViewer);
    assertThat(hub.viewing.list(ANN, false)).singleElement().matches(view -> !view.awaitsViewer());

    advance(Duration.ofHours(1));

    assertThat(hub.viewing.list(BOB, false)).isEmpty();
    assertThat(hub.viewing.view(asked, BOB).readiness().reason()).isEqualTo("Lapsed");
  }

  @Test
  void aWaitEndsWithTheNews() throws Exception {
    var asked = hub.ask("x");
    var known = hub.viewing.view(asked, ANN).revision();
    var news =
        new FutureTask<>(() -> hub.viewing.awaitNews(asked, ANN, known, Duration.ofHours(1)));
    var waiter = Thread.startVirtualThread(news);
    soon().until(() -> waiter.getState() == Thread.State.TIMED_WAITING);

    hub.answer(asked, BOB, DENY);

    assertThat(news.get(30, TimeUnit.SECONDS).request().state()).isEqualTo(RequestState.DENIED);
  }
}
