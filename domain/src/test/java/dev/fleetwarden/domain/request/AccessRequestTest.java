package dev.fleetwarden.domain.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.certificate.HubIdentity;
import dev.fleetwarden.domain.delivery.object.Content;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.ObjectVersion;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.KubernetesVersion;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.lifecycle.Suspension;
import dev.fleetwarden.domain.rbac.Scope;
import dev.fleetwarden.domain.rbac.Subject;
import dev.fleetwarden.domain.request.RequestStep.Action;
import dev.fleetwarden.domain.validation.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessRequestTest {
  private static final FleetName FLEET = new FleetName("fleet");
  private static final Instant START = Instant.parse("2027-01-01T09:00:00Z");
  private static final Person ANN = new Person("ann", Set.of("sre", "leads", "choir"));
  private static final Person BOB = new Person("bob", Set.of("leads"));
  private static final Person CY = new Person("cy", Set.of("leads"));

  private final Set<String> locked = new HashSet<>();
  private final Map<String, Person> since = new HashMap<>();
  private final Map<String, Labels> namespaces = new HashMap<>();
  private Instant now = START;
  private Labels labels = Labels.of("env", "prod");
  private Scope scope = Scope.of(List.of("payments"), null);
  private List<String> roles = List.of("edit");
  private Duration longest = Duration.ofHours(4);
  private FleetName policyFleet = FLEET;
  private int approvals = 1;
  private Suspension suspension = Suspension.NONE;
  private boolean invalid;
  private boolean gone;
  private boolean away;

  AccessRequestTest() {
    Stream.of("payments", "shop", "kube-system", "openshift-etcd", "fleetwarden-system", "hub")
        .forEach(name -> namespaces.put(name, Labels.of("team", "a")));
    namespaces.put("accounts", Labels.of("team", "a").with(HubIdentity.HOLDS_ACCOUNT, "true"));
  }

  @Test
  void timeRunsFromTheApproval() {
    var asked = ask();
    now = START.plusSeconds(600);

    var active = asked.approve(BOB, "", context());

    assertThat(asked.state()).isEqualTo(RequestState.PENDING);
    var end = now.plus(Duration.ofHours(2));
    var binding = active.binding(context().policy());
    assertThat(binding.window().expiresAt()).hasValue(end);
    assertThat(binding.subjects()).containsExactly(Subject.user("ann"));
    assertThat(binding.scope()).isEqualTo(Scope.of(List.of("payments"), null));
    now = end.minusMillis(1);
    assertThat(active.review(context())).isEqualTo(active);
    now = end.plusSeconds(5000);
    var expired = active.review(context());
    assertThat(expired.state()).isEqualTo(RequestState.EXPIRED);
    assertThat(expired.dueAt()).isEqualTo(end.plus(Duration.ofDays(90)));
  }

  @Test
  void aRequestThatNobodyAnswersLapsesAfterAnHour() {
    var asked = ask();
    now = START.plusSeconds(3599);
    assertThat(asked.review(context())).isEqualTo(asked);

    now = START.plusSeconds(3600);

    assertThat(asked.review(context()).state()).isEqualTo(RequestState.LAPSED);
    assertThatThrownBy(() -> asked.approve(BOB, "", context())).hasMessageContaining("Lapsed");
  }

  @Test
  void breakGlassIsActiveAtOnce() {
    approvals = 0;
    var request = ask();
    assertThat(request.isActiveAt(now)).isTrue();
    assertThat(RequestWords.plain(request, request.steps().getLast())).contains("break-glass");
  }

  @Test
  void onlyTheGroupsThatMatterAreRecorded() {
    assertThat(ask().requester().groups()).containsExactly("leads", "sre");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ann", "Ann"})
  void nobodyAnswersTheirOwnThoughTheirGroupMay(String name) {
    var self = new Person(name, Set.of("leads"));
    assertThatThrownBy(() -> ask().approve(self, "", context())).hasMessageContaining("their own");
    assertThatThrownBy(() -> ask().deny(self, "", context())).hasMessageContaining("their own");
    assertThat(ask().awaits(self, context())).isFalse();
  }

  @Test
  void twoApprovalsFromOnePersonAreOne() {
    approvals = 2;
    var once = ask().approve(BOB, "", context());

    assertThat(once.approve(BOB, "again", context())).isEqualTo(once);
    assertThat(once.approve(new Person("BOB", Set.of("leads")), "", context())).isEqualTo(once);
    assertThat(once.state()).isEqualTo(RequestState.PENDING);
    assertThat(once.approve(CY, "", context()).state()).isEqualTo(RequestState.ACTIVE);
  }

  @Test
  void aLateAnswerNeitherExtendsNorEndsIt() {
    var active = ask().approve(BOB, "", context());
    now = now.plusSeconds(60);

    assertThat(active.approve(BOB, "", context())).isEqualTo(active);
    assertThatThrownBy(() -> active.approve(CY, "", context())).hasMessageContaining("Active");
    assertThatThrownBy(() -> active.deny(CY, "", context())).hasMessageContaining("Active");
  }

  @Test
  void oneDenialEndsItForGood() {
    approvals = 2;
    var denied = ask().approve(BOB, "", context()).deny(CY, "not today", context());

    assertThat(denied.deny(CY, "", context())).isEqualTo(denied);
    assertThatThrownBy(() -> denied.approve(CY, "", context()))
        .hasMessageContaining("Denied already: not today");
  }

  @Test
  void aStrangerCanDoNothing() {
    var dan = new Person("dan", Set.of("sre"));
    assertThat(ask().isVisibleTo(dan, context())).isFalse();
    assertThatThrownBy(() -> ask().approve(dan, "", context())).hasMessageContaining("no approver");
    assertThatThrownBy(() -> ask().deny(dan, "", context())).hasMessageContaining("no approver");
    assertThatThrownBy(() -> ask().revoke(dan, "", context())).isInstanceOf(RequestRefused.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anApproverWhoIsLockedOrHasLeftNoLongerCounts(boolean byLock) {
    approvals = 2;
    var half = ask().approve(BOB, "", context());
    var active = half.approve(CY, "", context());

    remove("bob", byLock);

    assertThatThrownBy(() -> ask().approve(BOB, "", context())).isInstanceOf(RequestRefused.class);
    var next = half.approve(CY, "", context());
    assertThat(next.state()).isEqualTo(RequestState.PENDING);
    assertThat(next.approvers()).containsExactly("cy");
    assertThat(next.steps()).extracting(RequestStep::action).contains(Action.APPROVAL_DROPPED);
    assertRevoked(active, "bob is");
    locked.clear();
    since.clear();
    assertThat(next.review(context()).approvers()).containsExactly("cy");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRequesterWhoIsLockedOrHasLeftGetsAndKeepsNothing(boolean byLock) {
    var pending = ask();
    var active = pending.approve(BOB, "", context());

    remove("ann", byLock);

    assertThatThrownBy(this::ask).isInstanceOf(RequestRefused.class);
    assertThatThrownBy(() -> pending.approve(BOB, "", context())).hasMessageContaining("Revoked");
    assertRevoked(active, "ann is");
  }

  @ParameterizedTest
  @CsvSource({
    "role, the role edit",
    "namespace, the namespace payments",
    "member, the member one",
    "duration, more than 1h59m59s",
    "fleet, the member one",
    "suspended, is suspended",
    "deleted namespace, has no namespace payments"
  })
  void whatIsBeyondThePolicyIsRefusedAndRevoked(String change, String why) {
    var pending = ask();
    var active = pending.approve(BOB, "", context());

    switch (change) {
      case "role" -> roles = List.of("view");
      case "namespace" -> scope = Scope.of(List.of("shop"), null);
      case "member" -> labels = Labels.of("env", "dev");
      case "duration" -> longest = Duration.ofSeconds(7199);
      case "fleet" -> policyFleet = new FleetName("other");
      case "suspended" -> suspension = Suspension.DELIBERATE;
      default -> namespaces.remove("payments");
    }

    assertThatThrownBy(this::ask).hasMessageContaining(why);
    assertThatThrownBy(() -> pending.approve(BOB, "", context())).hasMessageContaining(why);
    assertRevoked(active, why);
  }

  @Test
  void aPolicyThatGoesOrAsksForMoreRevokesAndAnInvalidOneDoesNot() {
    var pending = ask();
    var active = pending.approve(BOB, "", context());
    approvals = 2;
    assertRevoked(active, "now needs 2 approvals");

    invalid = true;
    assertThat(active.review(context())).isEqualTo(active);
    assertThatThrownBy(() -> pending.approve(BOB, "", context())).hasMessageContaining("invalid");
    assertThat(active.revoke(BOB, "", context()).state()).isEqualTo(RequestState.REVOKED);
    locked.add("bob");
    assertRevoked(active, "locked");

    invalid = false;
    gone = true;
    assertRevoked(active, "is gone");
  }

  @Test
  void aStagedSuspensionGrantsNothingAndRevokesNothing() {
    var pending = ask();
    var active = pending.approve(BOB, "", context());

    suspension = Suspension.STAGED;

    assertThat(active.review(context())).isEqualTo(active);
    assertThat(pending.review(context())).isEqualTo(pending);
    assertThatThrownBy(() -> pending.approve(BOB, "", context()))
        .hasMessageContaining("being changed");
  }

  @Test
  void aPolicyThatDropsItsApprovalsActivatesNothingByItself() {
    var pending = ask();
    approvals = 0;
    assertThat(pending.review(context())).isEqualTo(pending);
  }

  @Test
  void onlyAClusterWidePolicyOffersTheCluster() {
    assertThatThrownBy(() -> ask(null)).hasMessageContaining("the whole cluster");
    scope = Scope.CLUSTER;
    approvals = 0;
    assertThat(ask(null).binding(context().policy()).scope()).isEqualTo(Scope.CLUSTER);
    assertThat(ask("shop").binding(context().policy()).scope())
        .isEqualTo(Scope.of(List.of("shop"), null));
  }

  @Test
  void aSelectorNeverReachesTheSystemsNamespacesOrOurs() {
    scope = Scope.of(List.of("openshift-etcd"), LabelSelector.matching("team", "a"));
    var context = context();

    assertThat(context.policy().orElseThrow().namespacesOn(context.target().orElseThrow()))
        .containsExactly("openshift-etcd", "payments", "shop");
    for (var name : List.of("kube-system", "fleetwarden-system", "hub", "accounts")) {
      assertThatThrownBy(() -> ask(name)).hasMessageContaining("does not offer the namespace");
    }
  }

  @Test
  void aMemberThatIsAwayRevokesNothingAndItsBindingRepeatsTheSelector() {
    scope = Scope.of(null, LabelSelector.matching("team", "a"));
    var active = ask().approve(BOB, "", context());
    namespaces.put("payments", Labels.NONE);

    away = true;
    assertThat(active.review(context())).isEqualTo(active);
    assertThat(((Scope.Namespaces) active.binding(context().policy()).scope()).selector())
        .map(LabelSelector::toString)
        .hasValue("kubernetes.io/metadata.name=payments,team=a");
    away = false;
    assertRevoked(active, "the namespace payments");
  }

  @Test
  void whatIsNotGenuineIsHistory() {
    var pending = ask();
    for (var steps :
        List.of(
            List.<RequestStep>of(), pending.steps(), pending.approve(BOB, "", context()).steps())) {
      var copy =
          new AccessRequest(pending.id(), "oncall", ANN, START, pending.terms(), steps, false);
      now = START.plusSeconds(60);

      assertThat(copy.isOpenAt(now)).isFalse();
      assertThat(RequestDelivery.wasGranted(copy)).isFalse();
      assertThatThrownBy(() -> copy.approve(CY, "", context())).hasMessageContaining("backup");
      assertRevoked(copy, "backup");
      now = START.plus(Duration.ofDays(89));
      assertThat(copy.review(context()).dueAt()).isBefore(START.plus(Duration.ofDays(91)));
    }
  }

  @Test
  void termsThatSayTooLittleOrTooMuchAreRefused() {
    assertThatThrownBy(() -> RequestTerms.scope(null, false)).hasMessageContaining("exactly one");
    assertThatThrownBy(() -> RequestTerms.scope("a", true)).hasMessageContaining("exactly one");
    assertThatThrownBy(
            () ->
                new RequestTerms(new MemberName("one"), "a/b", Optional.of(""), Duration.ZERO, " "))
        .hasMessageContainingAll("role", "namespace", "duration", "reason");
    assertThatThrownBy(() -> ask().deny(BOB, "x".repeat(501), context()))
        .hasMessageContaining("at most 500");
    assertThatThrownBy(() -> ask().deny(BOB, "\ud800", context())).hasMessageContaining("Unicode");
  }

  @ParameterizedTest
  @CsvSource({"oidc:Ann.Lee@example.com, annlee-", "李, user-", "'a:', user-"})
  void anyUserGetsAValidName(String user, String start) {
    var name = RequestId.of(FLEET, user, "oncall", ask().terms(), now, 0).name();
    assertThat(name).startsWith(start).matches(Names::isDnsLabel);
  }

  private void remove(String user, boolean byLock) {
    if (byLock) {
      locked.add(user);
    } else {
      since.put(user, new Person(user, Set.of()));
    }
  }

  private void assertRevoked(AccessRequest request, String why) {
    var reviewed = request.review(context());
    assertThat(reviewed.state()).isEqualTo(RequestState.REVOKED);
    assertThat(reviewed.steps().getLast().note()).contains(why);
  }

  private AccessRequest ask() {
    return ask("payments");
  }

  private AccessRequest ask(String namespace) {
    var terms =
        new RequestTerms(
            new MemberName("one"),
            "edit",
            Optional.ofNullable(namespace),
            Duration.ofHours(2),
            "INC-1");
    return AccessRequest.ask(new RequestId(FLEET, "ann-1"), ANN, terms, context());
  }

  private RequestContext context() {
    var policy =
        new AccessPolicy(
            policyFleet,
            "oncall",
            LabelSelector.matching("env", "prod"),
            List.of(Subject.group("sre")),
            List.of(Subject.group("leads")),
            approvals,
            roles,
            scope,
            longest,
            Optional.empty(),
            suspension);
    var objects = new HashMap<ObjectKey, LiveObject>();
    namespaces.forEach(
        (name, its) -> {
          var key = ObjectKey.of(ResourceKind.NAMESPACE, name);
          objects.put(
              key,
              new LiveObject(
                  key,
                  new ObjectVersion(name, "1"),
                  Metadata.of(its, Map.of()),
                  new Content.None()));
        });
    var observed =
        new Snapshot(
            new KubernetesVersion("v1.34.0"),
            Map.of(
                ResourceKind.NAMESPACE,
                away ? Listing.PENDING : new Listing.Complete("v1", false, objects)));
    var target =
        new RequestTarget(
            Member.of(MemberId.of("fleet", "one"), labels), Optional.of(observed), Set.of("hub"));
    var people =
        new People() {
          @Override
          public boolean isLocked(String user) {
            return locked.contains(user);
          }

          @Override
          public Person current(Person recorded, Instant then) {
            return since.getOrDefault(recorded.name(), recorded);
          }
        };
    return RequestContext.of(
        Optional.of(policy).filter(_ -> !invalid && !gone),
        !gone,
        Optional.of(target),
        people,
        now);
  }
}
