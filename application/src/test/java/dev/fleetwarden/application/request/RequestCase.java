package dev.fleetwarden.application.request;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.application.access.signin.FakeSessions;
import dev.fleetwarden.application.access.signin.StoredSignIns;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.signin.Provider;
import dev.fleetwarden.domain.access.signin.SealedAssertion;
import dev.fleetwarden.domain.access.signin.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;

/** The fixture, on a clock that moves only when told to. */
abstract class RequestCase {
  final FakeSessions sessions = new FakeSessions();
  volatile Instant now = Instant.parse("2027-01-01T09:00:00Z");
  @AutoClose final RequestFixture hub = new RequestFixture(sessions, () -> now);

  void advance(Duration time) {
    now = now.plus(time);
  }

  /** The provider says, just now, that the user is in these groups. */
  Person signIn(String user, String... groups) {
    advance(Duration.ofSeconds(1));
    var person = new Person(user, Set.of(groups));
    var name = StoredSignIns.session().name();
    sessions.add(
        Session.begin(
            name,
            name,
            new SealedAssertion(person, Provider.OIDC, "", now, Optional.empty()),
            Instant.MAX));
    return person;
  }

  StoredRequest granted() {
    var asked = hub.ask("INC-1");
    hub.answer(asked, RequestFixture.BOB, AnswerRequest.Answer.APPROVE);
    var active = hub.awaitReason(asked, "Active");
    assertThat(hub.binding(active)).isPresent();
    return active;
  }
}
