package dev.fleetwarden.hub.delivery;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.Conditions;
import dev.fleetwarden.api.delivery.Intents;
import dev.fleetwarden.api.delivery.PolicySpec;
import dev.fleetwarden.api.delivery.PolicyStatus;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.api.fleet.Members;
import dev.fleetwarden.application.delivery.DeliveryListener;
import dev.fleetwarden.application.fleet.PublishPolicies;
import dev.fleetwarden.application.fleet.PublishPolicies.StoredPolicy;
import dev.fleetwarden.application.fleet.StoredMember;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.outcome.Outcome;
import dev.fleetwarden.domain.delivery.placement.DesiredState;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.delivery.policy.PolicyKind;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.hub.fleet.FleetContext;
import dev.fleetwarden.kubeclient.control.Controller;
import dev.fleetwarden.kubeclient.control.ControllerOptions;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes each policy of one kind as an intent, and holds its finalizer. It calls no member. */
public final class PolicyController<R extends CustomResource<? extends PolicySpec, PolicyStatus>>
    extends Controller<R> {
  private static final Logger LOG = LoggerFactory.getLogger(PolicyController.class);

  /** An edit that arrives within this costs one status write, not two. */
  private static final Duration SETTLING = Duration.ofMillis(1500);

  private final FleetContext fleet;
  private final PolicySource<R> source;
  private final PolicyKind kind;
  private final PublishPolicies policies;
  private final PolicyEvents events;
  private volatile Set<PolicyId> existing = Set.of();

  public PolicyController(FleetContext fleet, PolicySource<R> source) {
    super(
        fleet.caches(), ControllerOptions.of(source.type.type()).withFinalizer(Intents.FINALIZER));
    this.fleet = fleet;
    this.source = source;
    this.kind = source.type.kind();
    this.policies = new PublishPolicies(fleet.engine());
    this.events =
        new PolicyEvents(fleet, id -> isOurs(id) ? objects().get(nameOf(id)) : Optional.empty());
  }

  /** With a member missing, a policy could look synced, or clean, too soon. */
  @Override
  protected List<Future<?>> prerequisites() {
    return List.of(fleet.counted(), objects().synced());
  }

  @Override
  protected void beforeFirstPass() {
    fleet.engine().subscribe(events);
    fleet
        .engine()
        .subscribe(
            new DeliveryListener() {
              @Override
              public void folded(Outcome outcome) {
                var id = outcome.intent().id();
                if (isOurs(id) && outcome.gone()) {
                  wake(nameOf(id));
                } else if (isOurs(id)) {
                  report(nameOf(id), outcome.answered() ? Duration.ZERO : SETTLING);
                }
              }
            });
    policies.resume(listIds(), stored(caches.of(MemberCluster.class).list()));
    objects()
        .onKey(
            name -> {
              if (existing.contains(idOf(name)) != objects().exists(name)) {
                tellWhichExist();
              }
            });
    // That there is no policy is news too.
    tellWhichExist();
  }

  @Override
  protected Next reconcile(Reconciliation<R> pass) {
    if (source.readInputs(pass)) {
      policies.outdate(idOf(pass.name()));
    }
    var found = pass.object();
    if (pass.hasFinalizer()) {
      publish(found, () -> intentOf(found));
      return Next.REST;
    }
    // The finalizer goes first: access must never be granted that a deletion would leave behind.
    // The spec and the members are read meanwhile; the write fails if the spec has changed.
    var holding = CompletableFuture.runAsync(pass::addFinalizer, Thread::startVirtualThread);
    var intent = intentOf(found);
    var stopReading = fleet.engine().readAhead(intent);
    try {
      holding.join();
    } catch (CompletionException e) {
      stopReading.run();
      throw e.getCause() instanceof KubernetesClientException refusal ? refusal : e;
    }
    publish(pass.object(), () -> intent);
    return Next.REST;
  }

  @Override
  protected Next reconcileDeletion(Reconciliation<R> pass) {
    var deleted = pass.object();
    if (policies.isWithdrawn(stored(deleted))) {
      source.withdrawn(deleted);
      pass.removeFinalizer();
    } else {
      publish(deleted, () -> Intents.deleting(deleted, source.kindOf(deleted)));
    }
    return Next.REST;
  }

  @Override
  protected boolean isForced(R resource) {
    return Intents.isForced(resource);
  }

  @Override
  protected boolean isTeardown(R resource) {
    return !policies.isWithdrawn(stored(resource)) && super.isTeardown(resource);
  }

  @Override
  protected void abandon(Reconciliation<R> pass) {
    var members = stored(caches.of(MemberCluster.class).list(pass.name().namespace()));
    var warning = policies.leftBehind(stored(pass.object()), members);
    super.abandon(pass);
    if (warning.isPresent()) {
      LOG.warn("{}: {}", idOf(pass.name()), warning.get());
      fleet.events().warning(pass.object(), Api.LEFT_BEHIND, warning.get());
    }
  }

  @Override
  protected void forget(ObjectName name) {
    policies.retract(idOf(name));
    source.forget(idOf(name));
  }

  @Override
  protected Optional<PolicyStatus> status(R resource) {
    return policies
        .toReport(stored(resource), Conditions.ifCurrent(resource))
        .map(outcome -> source.status(resource, outcome, fleet.clock().instant()));
  }

  @Override
  protected void statusWritten(R before, R after) {
    PolicyEvents.readiness(fleet.events(), before, after);
    events.failures(before, after);
  }

  private Intent intentOf(R resource) {
    try {
      return source.intent(resource);
    } catch (InvalidSpecException e) {
      return Intents.withoutPolicy(
          resource, source.kindOf(resource), new DesiredState.Invalid(e.getMessage()));
    }
  }

  private void publish(R resource, Supplier<Intent> mapping) {
    policies.publish(stored(resource), () -> Intents.resumed(mapping.get(), resource));
    report(ObjectName.of(resource), SETTLING);
  }

  private synchronized void tellWhichExist() {
    existing = listIds();
    fleet.engine().setExistingPolicies(kind, existing);
  }

  private Set<PolicyId> listIds() {
    return objects().keys().stream().map(this::idOf).collect(Collectors.toSet());
  }

  private boolean isOurs(PolicyId policy) {
    return policy.kind().equals(kind.name());
  }

  private PolicyId idOf(ObjectName name) {
    return new PolicyId(kind.name(), new FleetName(name.namespace()), name.name());
  }

  private static ObjectName nameOf(PolicyId policy) {
    return new ObjectName(policy.fleet().value(), policy.name());
  }

  private static List<StoredMember> stored(List<MemberCluster> members) {
    return members.stream().map(Members::stored).toList();
  }

  private StoredPolicy stored(R resource) {
    return new StoredPolicy(
        idOf(ObjectName.of(resource)),
        resource.getMetadata().getUid(),
        Api.generationOf(resource),
        Api.annotation(resource, Intents.CONFIRM_WITHDRAWAL),
        Api.annotation(resource, Api.LAST_APPLIED),
        resource.isMarkedForDeletion());
  }
}
