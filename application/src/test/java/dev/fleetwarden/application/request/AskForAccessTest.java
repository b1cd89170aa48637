package dev.fleetwarden.application.request;

import static dev.fleetwarden.application.request.AnswerRequest.Answer.APPROVE;
import static dev.fleetwarden.application.request.AnswerRequest.Answer.REVOKE;
import static dev.fleetwarden.application.request.RequestFixture.ANN;
import static dev.fleetwarden.application.request.RequestFixture.BOB;
import static dev.fleetwarden.application.request.RequestFixture.FLEET;
import static dev.fleetwarden.application.request.RequestFixture.addNamespace;
import static dev.fleetwarden.application.request.RequestFixture.policy;
import static dev.fleetwarden.application.request.RequestFixture.terms;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.rbac.Scope;
import dev.fleetwarden.domain.request.RequestLimits;
import dev.fleetwarden.domain.request.RequestState;
import dev.fleetwarden.domain.request.RequestTerms;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AskForAccessTest extends RequestCase {
  private static final FleetName OTHER = new FleetName("other");

  @Test
  void aRefusalSaysWhatMayBeAskedFor() {
    var terms =
        new RequestTerms(
            new MemberName("one"), "admin", Optional.of("payments"), Duration.ofHours(1), "why");

    assertThatThrownBy(() -> hub.asking.ask(ANN, FLEET, terms, Optional.empty()))
        .hasMessage(
            "Refused: the policy oncall does not offer the role admin. You may ask for edit in payments on fleet/one for up to 4h (policy oncall)");
    assertThatThrownBy(() -> hub.asking.ask(BOB, FLEET, terms, Optional.empty()))
        .hasMessage("Refused: no policy offers you anything on fleet/one. You may ask for nothing");
    assertThat(hub.requests.calls("reserve")).isZero();
  }

  @Test
  void anotherFleetsPolicyAndGroupsCountForNothing() {
    hub.enrol(MemberId.of("other", "one"));
    hub.policies.put(policy(OTHER, "glass", 0));
    hub.policies.put(policy(OTHER, "oncall", 1));
    hub.groups.put(OTHER, "sre", "dan");
    hub.groups.put(OTHER, "leads", "dan");
    var dan = new Person("dan", Set.of());

    assertThatThrownBy(() -> hub.asking.ask(ANN, OTHER, terms("x"), Optional.empty()))
        .hasMessageContaining("no policy offers you anything on other/one");
    assertThatThrownBy(() -> hub.asking.ask(ANN, FLEET, terms("x"), Optional.of("glass")))
        .hasMessageContaining("no policy named glass");
    assertThatThrownBy(() -> hub.asking.ask(dan, FLEET, terms("x"), Optional.empty()))
        .hasMessageContaining("no policy offers you anything on fleet/one");
    var asked = hub.ask("x");
    assertThat(hub.viewing.list(dan, true)).isEmpty();
    assertThatThrownBy(() -> hub.answer(asked, dan, APPROVE)).hasMessageContaining("no request");
    assertThatThrownBy(() -> hub.answering.run(asked, dan, APPROVE, ""))
        .hasMessageContaining("no approver");
  }

  @Test
  void breakGlassIsTakenOnlyIfItIsNamedOrNothingElseFits() {
    hub.policies.put(policy(FLEET, "glass", 0));

    assertThat(hub.ask("x").request().policy()).isEqualTo("oncall");
    assertThat(hub.asking.ask(ANN, FLEET, terms("x"), Optional.of("glass")).request().state())
        .isEqualTo(RequestState.ACTIVE);
  }

  @Test
  void aSecondClickFindsTheFirstRequestUntilThatEnds() {
    var first = hub.ask("x");
    assertThat(hub.ask("x")).isEqualTo(first);

    hub.answer(first, ANN, REVOKE);

    assertThat(hub.ask("x").request().id()).isNotEqualTo(first.request().id());
    assertThat(hub.requests.all()).hasSize(2);
  }

  @Test
  void clicksAtOnceMakeOneRequest() {
    var made =
        IntStream.range(0, 8)
            .boxed()
            .gather(Gatherers.mapConcurrent(8, _ -> hub.ask("x").request().id()))
            .distinct();

    assertThat(made).hasSize(1);
    assertThat(hub.requests.all()).hasSize(1);
  }

  @Test
  void openRequestsAreBoundedThoughAnotherReplicaSlipsOneIn() {
    IntStream.range(1, RequestLimits.OPEN).forEach(i -> hub.ask("x" + i));
    hub.requests.beforeNext("reserve", () -> hub.ask("through another replica"));

    assertThatThrownBy(() -> hub.ask("one more")).hasMessageContaining("10 open requests");

    assertThat(hub.requests.all()).hasSize(RequestLimits.OPEN);
    int writes = hub.requests.calls("reserve");
    assertThatThrownBy(() -> hub.ask("and another")).hasMessageContaining("10 open requests");
    assertThat(hub.requests.calls("reserve")).as("a refusal writes nothing").isEqualTo(writes);
    advance(Duration.ofHours(1));
    assertThat(hub.ask("one more").request().state()).isEqualTo(RequestState.PENDING);
  }

  @Test
  void nobodyFillsTheHubByAskingAndRevoking() {
    IntStream.range(0, RequestLimits.PER_DAY)
        .forEach(i -> hub.answer(hub.ask("x" + i), ANN, REVOKE));

    assertThatThrownBy(() -> hub.ask("x")).hasMessageContaining("within 24 hours");
    advance(Duration.ofDays(1));
    assertThat(hub.ask("x").request().genuine()).isTrue();
  }

  @Test
  void aMemberWhoseNameIsTooLongForALabelGetsItsBinding() {
    var member = hub.enrol(MemberId.of("fleet", "eu.".repeat(30) + "example"));
    hub.policies.put(policy(FLEET, "oncall", 0));
    var terms =
        new RequestTerms(
            member.id().name(), "edit", Optional.of("payments"), Duration.ofHours(1), "why");

    var asked = hub.awaitReason(hub.asking.ask(ANN, FLEET, terms, Optional.empty()), "Active");

    var name = "fleetwarden-request-" + asked.request().id().name();
    assertThat(member.find(new ObjectKey(RbacKinds.ROLE_BINDING, "payments", name))).isPresent();
    assertThat(hub.binding(asked)).as("on another member").isEmpty();
  }

  @Test
  void aLockedPersonIsOfferedNothing() {
    hub.locks.lock(FLEET, "ann");
    assertThat(hub.asking.offers(ANN)).isEmpty();
    assertThatThrownBy(() -> hub.ask("x")).hasMessageContaining("locked");
  }

  @Test
  void aSelectorIsJudgedOnTheMemberAndSparesTheFleetsOfAHubThatIsOne() {
    var team = Labels.of("team", "a");
    hub.policies.put(
        policy(FLEET, "oncall", 1, Scope.of(null, LabelSelector.matching("team", "a"))));
    var itself = hub.enrol(MemberId.of("fleet", "hub"));
    for (var name : List.of("payments", "fleet", "system", "kube-public")) {
      addNamespace(hub.one, name, team);
      addNamespace(itself, name, team);
    }

    assertThat(hub.asking.offers(ANN, hub.one.id()).getFirst().namespaces())
        .hasValue(List.of("fleet", "payments"));
    assertThat(hub.asking.offers(ANN, itself.id()).getFirst().namespaces())
        .hasValue(List.of("payments"));
    hub.one.setDown(true);
    assertThatThrownBy(() -> hub.ask("x")).isInstanceOf(Unavailable.class);
  }
}
