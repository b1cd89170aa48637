package dev.fleetwarden.application.request;

import static dev.fleetwarden.application.Await.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.request.AccessRequest;
import dev.fleetwarden.domain.request.RequestId;
import dev.fleetwarden.domain.request.RequestStep;
import dev.fleetwarden.domain.request.RequestStep.Action;
import dev.fleetwarden.domain.request.RequestTerms;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a {@link RequestStore} and the {@link RequestDirectory} over it do. */
public abstract class RequestStoreContract {
  protected static final Instant NOW = Instant.parse("2027-01-01T09:00:00Z");
  protected static final Person ZOE = new Person("oidc:zoë", Set.of("a, b", "ünits"));

  protected abstract RequestStore store();

  protected abstract RequestDirectory directory();

  protected abstract FleetName newFleet();

  protected abstract void setDown(boolean down);

  /** Deletes the request and makes it again from a copy. */
  protected abstract void restore(AccessRequest request, boolean withStatus);

  @Test
  void aRequestIsGenuineOnlyOnceItIsWhole() {
    var request = request(Action.REQUESTED, Action.APPROVED, Action.ACTIVATED);
    var heard = new CopyOnWriteArrayList<RequestId>();
    directory().onChange(heard::add);

    var reserved = store().reserve(request).orElseThrow();
    assertThat(reserved.request().genuine()).isFalse();
    assertThat(reserved.request().isBeingStoredAt(NOW)).isTrue();
    assertThat(store().reserve(request)).isEmpty();
    var written = store().update(reserved.with(request).told(2, 1)).orElseThrow();

    assertThat(written.request()).isEqualTo(request);
    assertThat(written.readiness().reason()).isEqualTo("Granting");
    assertThat(List.of(written.audited(), written.notified())).containsExactly(2, 1);
    assertThat(directory().find(request.id())).hasValue(written);
    assertThat(directory().open()).contains(written);
    assertThat(directory().openOf(ZOE.name())).contains(written);
    assertThat(directory().openOf("nobody")).isEmpty();
    assertThat(directory().fleets()).contains(request.id().fleet());
    assertThat(store().read(request.id())).hasValue(written);
    assertThat(store().readAllOf(request.id().fleet(), ZOE.name())).containsExactly(written);
    assertThat(store().readAllOf(request.id().fleet(), "bob")).isEmpty();
    soon().until(() -> heard.contains(request.id()));
  }

  @Test
  void ofTwoWritesOnOneVersionTheSecondFails() {
    var pending = add(request(Action.REQUESTED));
    var denied = store().update(pending.with(then(pending, Action.DENIED))).orElseThrow();

    assertThat(store().update(pending.with(then(pending, Action.ACTIVATED)))).isEmpty();

    assertThat(store().read(pending.request().id())).hasValue(denied);
    assertThat(directory().open()).doesNotContain(pending, denied);
    assertThat(directory().all()).contains(denied);
    store().remove(denied);
    assertThat(store().update(denied)).isEmpty();
    soon().until(() -> directory().find(pending.request().id()).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRestoredRequestIsNotGenuineAndNoWriteMakesItSo(boolean withStatus) {
    var active = add(request(Action.REQUESTED, Action.APPROVED, Action.ACTIVATED));

    restore(active.request(), withStatus);

    store().remove(active);
    assertThat(store().update(active)).isEmpty();
    var back = store().read(active.request().id()).orElseThrow();
    assertThat(back.request().genuine()).isFalse();
    assertThat(back.request().steps()).hasSize(withStatus ? 3 : 0);
    var ended = store().update(back.with(then(back, Action.REVOKED))).orElseThrow();
    assertThat(ended.request().genuine()).isFalse();
  }

  @Test
  void anOutageIsNoAbsence() {
    var pending = add(request(Action.REQUESTED));
    setDown(true);

    assertThatThrownBy(() -> store().read(pending.request().id())).isInstanceOf(Unavailable.class);
    assertThatThrownBy(() -> store().update(pending)).isInstanceOf(Unavailable.class);
    assertThat(directory().find(pending.request().id())).hasValue(pending);
  }

  protected StoredRequest add(AccessRequest request) {
    return store().update(store().reserve(request).orElseThrow().with(request)).orElseThrow();
  }

  protected AccessRequest request(Action... actions) {
    var terms =
        new RequestTerms(
            new MemberName("one"),
            "system:a b",
            Optional.of("payments"),
            Duration.ofMinutes(90),
            "\"INC\"\n<1> & \0 😀");
    var steps =
        Stream.of(actions).map(each -> new RequestStep(each, Optional.of(ZOE), NOW, "ök")).toList();
    return new AccessRequest(
        new RequestId(newFleet(), "zo-1"), "oncall", ZOE, NOW, terms, steps, true);
  }

  protected static AccessRequest then(StoredRequest stored, Action action) {
    var it = stored.request();
    var steps = new ArrayList<>(it.steps());
    steps.add(new RequestStep(action, Optional.empty(), NOW, ""));
    return new AccessRequest(it.id(), it.policy(), ZOE, NOW, it.terms(), steps, it.genuine());
  }
}
