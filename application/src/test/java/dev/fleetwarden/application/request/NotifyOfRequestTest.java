package dev.fleetwarden.application.request;

import static dev.fleetwarden.application.request.AnswerRequest.Answer.DENY;
import static dev.fleetwarden.application.request.RequestFixture.BOB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.request.RequestStep;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class NotifyOfRequestTest extends RequestCase {
  private final List<String> posts = new ArrayList<>();
  private boolean broken;
  private final NotifyOfRequest notify =
      new NotifyOfRequest(
          hub.requests,
          hub.policies,
          (url, _, steps) -> {
            if (broken) {
              throw new Unavailable("no answer");
            }
            posts.add(url + " " + steps.stream().map(RequestStep::action).toList());
          },
          () -> now);

  @Test
  void aFailureBlocksNothingAndIsMadeUpFor() {
    broken = true;
    var asked = hub.ask("INC-1");
    assertThatThrownBy(() -> run(asked)).isInstanceOf(Unavailable.class);
    granted();

    broken = false;
    run(asked);
    run(asked);

    assertThat(posts).containsExactly("https://chat [Requested, Approved, Activated]");
  }

  @Test
  void whatWasSentIsNotSentAgainWhenTheHubFailsToRecordIt() {
    var asked = hub.awaitReason(hub.ask("x"), "Pending");
    hub.requests.setDown(true);
    assertThatThrownBy(() -> run(asked)).isInstanceOf(Unavailable.class);
    hub.requests.setDown(false);
    hub.answer(asked, BOB, DENY);

    run(asked);

    assertThat(posts).containsExactly("https://chat [Requested]", "https://chat [Denied]");
  }

  @Test
  void aMissingSecretIsAFailureUntilTheStepIsADayOld() {
    var asked = hub.awaitReason(hub.ask("x"), "Pending");
    assertThatThrownBy(() -> notify.run(asked, _ -> Optional.empty())).hasMessageContaining("chat");

    advance(Duration.ofDays(1));
    notify.run(asked, _ -> Optional.empty());

    assertThat(hub.requests.all()).singleElement().matches(stored -> stored.notified() == 1);
  }

  @Test
  void historyIsNoNews() {
    var active = granted();
    hub.requests.restore(active.request(), true);
    run(active);
    assertThat(posts).isEmpty();
  }

  private void run(StoredRequest request) {
    hub.pass(request.request().id());
    notify.run(
        hub.requests.find(request.request().id()).orElseThrow(),
        secret -> Optional.of("https://" + secret));
  }
}
