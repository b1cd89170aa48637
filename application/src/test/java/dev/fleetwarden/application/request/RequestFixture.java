package dev.fleetwarden.application.request;

import static dev.fleetwarden.application.Await.soon;

import dev.fleetwarden.application.access.FakeGroups;
import dev.fleetwarden.application.access.signin.SessionStore;
import dev.fleetwarden.application.delivery.DeliveryEngine;
import dev.fleetwarden.application.delivery.registry.FakeFleet;
import dev.fleetwarden.application.delivery.registry.FakeMember;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.lock.FakeLocks;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.delivery.object.Content;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.fleet.ClusterId;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.lifecycle.Suspension;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.rbac.RoleContent;
import dev.fleetwarden.domain.rbac.Rule;
import dev.fleetwarden.domain.rbac.Scope;
import dev.fleetwarden.domain.rbac.Subject;
import dev.fleetwarden.domain.request.AccessPolicy;
import dev.fleetwarden.domain.request.RequestId;
import dev.fleetwarden.domain.request.RequestTerms;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The use cases of requests on fakes, with the real engine. The member {@code fleet/one} has the
 * role edit and the namespace payments, which the policy {@code oncall} offers. In the fleet's own
 * groups, ann is in sre, and bob and cy are in leads.
 */
public final class RequestFixture implements AutoCloseable {
  public static final FleetName FLEET = FakeFleet.NAME;
  public static final Person ANN = new Person("ann", Set.of());
  public static final Person BOB = new Person("bob", Set.of());
  public static final Person CY = new Person("cy", Set.of());

  public final FakeRequests requests = new FakeRequests();
  public final FakeAccessPolicies policies = new FakeAccessPolicies();
  public final FakeGroups groups = new FakeGroups();
  public final FakeLocks locks = new FakeLocks();
  public final FakeFleet members = new FakeFleet();
  public final FleetRegistry registry = new FleetRegistry(members);
  public final FakeMember one = enrol(MemberId.of("fleet", "one"));

  /** Each step that was audited, such as {@code Approved bob}. */
  public final List<String> journal = new CopyOnWriteArrayList<>();

  public final RequestContexts contexts;
  public final AskForAccess asking;
  public final AnswerRequest answering;
  public final ViewRequests viewing;

  private final InstantSource clock;
  private DeliveryEngine engine;
  private ReconcileRequest leader;

  public RequestFixture(SessionStore sessions, InstantSource clock) {
    this.clock = clock;
    var targets = new RequestTargets(registry, "system", () -> new ClusterId("hub"));
    contexts = new RequestContexts(policies, targets, groups, locks, sessions, clock);
    asking = new AskForAccess(requests, requests, contexts);
    answering = new AnswerRequest(requests, contexts);
    viewing = new ViewRequests(requests, requests, contexts);
    groups.put(FLEET, "sre", "ann");
    groups.put(FLEET, "leads", "bob", "cy");
    policies.put(policy(FLEET, "oncall", 1));
    restartLeader();
  }

  public static AccessPolicy policy(FleetName fleet, String name, int approvals) {
    return policy(fleet, name, approvals, Scope.of(List.of("payments"), null));
  }

  public static AccessPolicy policy(FleetName fleet, String name, int approvals, Scope scope) {
    return new AccessPolicy(
        fleet,
        name,
        LabelSelector.EVERYTHING,
        List.of(Subject.group("sre")),
        List.of(Subject.group("leads")),
        approvals,
        List.of("edit"),
        scope,
        Duration.ofHours(4),
        Optional.of("chat"),
        Suspension.NONE);
  }

  public static RequestTerms terms(String reason) {
    return new RequestTerms(
        new MemberName("one"), "edit", Optional.of("payments"), Duration.ofHours(2), reason);
  }

  public FakeMember enrol(MemberId id) {
    var member = members.add(id);
    var rule = Rule.of(List.of("get", "update"), List.of(""), List.of("pods"));
    member.put(
        ObjectKey.of(RbacKinds.CLUSTER_ROLE, "edit"),
        Metadata.NONE,
        RoleContent.allowing(List.of(rule)));
    addNamespace(member, "payments", Labels.NONE);
    member.resolved().enrolIn(registry);
    soon().until(() -> registry.link(id).isPresent());
    return member;
  }

  public static void addNamespace(FakeMember member, String name, Labels labels) {
    member.put(
        ObjectKey.of(ResourceKind.NAMESPACE, name),
        Metadata.of(labels.with(Scope.NAME_LABEL, name), Map.of()),
        new Content.None());
  }

  public StoredRequest ask(String reason) {
    return asking.ask(ANN, FLEET, terms(reason), Optional.empty());
  }

  public StoredRequest answer(StoredRequest request, Person person, AnswerRequest.Answer answer) {
    var found = viewing.find(person, Optional.empty(), request.request().id().name());
    return answering.run(found, person, answer, "");
  }

  /** A leader that remembers nothing takes over. */
  public synchronized void restartLeader() {
    stopLeader();
    engine = new DeliveryEngine(registry, clock);
    leader =
        new ReconcileRequest(
            requests,
            contexts,
            engine,
            (_, step) ->
                journal.add(step.action() + step.by().map(by -> " " + by.name()).orElse("")));
    leader.resume(requests.all());
  }

  public synchronized void stopLeader() {
    if (engine != null) {
      engine.close();
    }
  }

  /** One pass of the leader, as its controller would make it. */
  public synchronized Next pass(RequestId id) {
    var stored = requests.find(id);
    if (stored.isEmpty()) {
      leader.forget(id);
      return Next.REST;
    }
    return leader.run(stored.get());
  }

  /** Makes passes until the request has this Ready reason, and all of its steps are audited. */
  public StoredRequest awaitReason(StoredRequest request, String reason) {
    var id = request.request().id();
    return soon()
        .until(
            () -> {
              pass(id);
              return requests.find(id).orElseThrow();
            },
            it ->
                it.readiness().reason().equals(reason)
                    && it.audited() == it.request().steps().size());
  }

  public Optional<LiveObject> binding(StoredRequest request) {
    var name = "fleetwarden-request-" + request.request().id().name();
    return one.find(new ObjectKey(RbacKinds.ROLE_BINDING, "payments", name));
  }

  @Override
  public void close() {
    stopLeader();
    registry.close();
  }
}
