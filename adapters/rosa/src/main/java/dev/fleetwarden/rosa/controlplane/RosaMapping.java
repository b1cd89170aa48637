package dev.fleetwarden.rosa.controlplane;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.ClusterApi;
import dev.fleetwarden.application.controlplane.ActionFailed;
import dev.fleetwarden.application.controlplane.rosa.IdentifyCreator;
import dev.fleetwarden.application.controlplane.rosa.RosaRequest;
import dev.fleetwarden.domain.controlplane.ControlPlane;
import dev.fleetwarden.domain.controlplane.Decision;
import dev.fleetwarden.domain.controlplane.Enrolment;
import dev.fleetwarden.domain.controlplane.Enrolment.Kept;
import dev.fleetwarden.domain.controlplane.Progress;
import dev.fleetwarden.domain.controlplane.Release;
import dev.fleetwarden.domain.controlplane.Upgrade;
import dev.fleetwarden.domain.controlplane.rosa.ClusterAuthentication;
import dev.fleetwarden.domain.controlplane.rosa.ClusterOwnership;
import dev.fleetwarden.domain.controlplane.rosa.OcmAccess;
import dev.fleetwarden.domain.controlplane.rosa.OcmLending;
import dev.fleetwarden.domain.controlplane.rosa.VersionGate;
import dev.fleetwarden.domain.status.Readiness;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.resource.MergePatch;
import dev.fleetwarden.platform.PlatformContext;
import dev.fleetwarden.platform.controlplane.ControlPlaneController.Request;
import dev.fleetwarden.platform.controlplane.ControlPlanes;
import dev.fleetwarden.rosa.api.ApiEndpoint;
import dev.fleetwarden.rosa.api.ROSAControlPlane;
import dev.fleetwarden.rosa.api.RosaSpec;
import dev.fleetwarden.rosa.api.RosaSpecs;
import dev.fleetwarden.rosa.api.RosaStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One pass's way from a ROSAControlPlane to a request, and from the progress back to the object.
 */
final class RosaMapping {
  record Published(ApiEndpoint controlPlaneEndpoint) {}

  private final PlatformContext context;
  private final Reconciliation<ROSAControlPlane> pass;
  private final ROSAControlPlane resource;
  private final RosaDependencies dependencies;
  private final RosaStatus before;
  private final RosaConditions conditions;
  private final long generation;

  RosaMapping(PlatformContext context, Reconciliation<ROSAControlPlane> pass) {
    this.context = context;
    this.pass = pass;
    this.resource = pass.object();
    this.dependencies = new RosaDependencies(context.caches(), pass);
    this.before = requireNonNullElse(resource.getStatus(), RosaStatus.NONE);
    this.conditions = new RosaConditions(before.conditions(), context.clock().instant());
    this.generation = Api.generationOf(resource);
  }

  Optional<Request<RosaRequest>> request(IdentifyCreator creators, OcmLending lending) {
    var ownership = dependencies.ownership();
    conditions.paused(ownership.isPaused());
    var hold =
        ownership.hold(
            pass.hasFinalizer(), () -> dependencies.served(ClusterApi.CLUSTERS).isPresent());
    // A copy from another hub, which the garbage collector deletes for its owner's old UID.
    if (hold.isEmpty() && before.id() == null && dependencies.hasLostItsCluster()) {
      if (!resource.isMarkedForDeletion()) {
        return rest(ClusterOwnership.WAITING);
      }
      context
          .events()
          .warning(
              resource, "Abandoned", "Its Cluster is not on this hub, so no cluster was deleted");
      pass.removeFinalizer();
      return Optional.empty();
    }
    if (hold.isPresent()) {
      return rest(hold.get());
    }
    pass.addFinalizer();
    var spec = resource.getSpec();
    if (spec == null) {
      if (resource.isMarkedForDeletion() && (before.id() == null || isForced())) {
        pass.removeFinalizer();
        return Optional.empty();
      }
      conditions.invalid("spec is required");
      return rest(Readiness.stalled(Decision.Stage.BLOCKED, "spec is required"));
    }
    // Before it is acted on, so that no crash lets it pass for the next version too.
    pass.annotate(
        Map.of(
            VersionGate.GIVEN_FOR,
            RosaSpecs.gate(spec)
                .givenFor(acknowledged(), versionOf(spec))
                .map(Release::toString)
                .orElse("")));
    var plane = plane(spec);
    Optional<RosaRequest.DesiredCluster> desired = Optional.empty();
    try {
      var resolver =
          new RosaSpecResolver(dependencies, conditions, creators, context.systemNamespace());
      desired = Optional.of(resolver.of(resource, plane.knownCluster().isPresent()));
    } catch (ActionFailed e) {
      plane = plane.obstructedBy(e.failure());
    }
    var signIn = ExternalAuthRecord.of(resource, dependencies);
    var name = requireNonNullElse(spec.rosaClusterName(), "");
    return Optional.of(
        new Request<>(
            plane,
            new RosaRequest(name, access(lending), signIn.signIn(), desired),
            enrolment(ownership, signIn.signIn()),
            progress -> report(progress, signIn)));
  }

  private ControlPlane plane(RosaSpec spec) {
    return new ControlPlane(
        ControlPlanes.idOf(resource),
        ControlPlanes.wishOf(resource, isForced()),
        versionOf(spec),
        RosaSpecs.gate(spec).acknowledges(acknowledged(), versionOf(spec)),
        ControlPlanes.says(resource, ControlPlane.ADOPT),
        Optional.ofNullable(before.id())
            .filter(id -> !id.isEmpty())
            .or(
                () ->
                    Api.annotation(resource, ROSAControlPlane.KNOWN_CLUSTER)
                        .filter(id -> !id.isEmpty())),
        Optional.empty());
  }

  private Optional<Release> acknowledged() {
    return Api.annotation(resource, VersionGate.GIVEN_FOR).flatMap(Release::parse);
  }

  private static Optional<Release> versionOf(RosaSpec spec) {
    return Optional.ofNullable(spec.version()).flatMap(Release::parse);
  }

  /** With what a person can do about it. */
  private Readiness readiness(Progress progress) {
    var readiness = ControlPlanes.readiness(progress, ROSAControlPlane.FORCE_DELETE);
    if (!(progress.upgrade() instanceof Upgrade.Gated)
        || readiness.state() != Readiness.State.IDLE) {
      return readiness;
    }
    var spec = resource.getSpec();
    return readiness.adding(
        RosaSpecs.gate(spec)
            .givenFor(acknowledged(), versionOf(spec))
            .map(
                earlier ->
                    "Acknowledge was given for %s; to give it again, annotate %s=%s"
                        .formatted(earlier, VersionGate.GIVEN_FOR, spec.version()))
            .orElse("To go on, set spec.versionGate to Acknowledge"));
  }

  private OcmAccess access(OcmLending lending) {
    var access = dependencies.access(resource, lending);
    if (resource.isMarkedForDeletion() && access instanceof OcmAccess.Missing(var why)) {
      return new OcmAccess.Missing(why + ". Restore the credentials to delete the cluster");
    }
    return access;
  }

  private Enrolment enrolment(ClusterOwnership ownership, ClusterAuthentication signIn) {
    boolean builtIn = signIn instanceof ClusterAuthentication.BuiltIn;
    return ControlPlanes.enrolment(
        resource,
        RosaDependencies.ownerName(resource).orElse(pass.name().name()),
        ownership.memberLabels(Api.labelsOf(resource)),
        Set.of(Kept.KUBECONFIG, builtIn ? Kept.PASSWORD : Kept.BOOTSTRAP_KUBECONFIG));
  }

  private Optional<Request<RosaRequest>> rest(Readiness why) {
    // They are not tried while it rests, so the last verdict would go stale.
    conditions.drop(ROSAControlPlane.CREDENTIALS_ACCEPTED);
    write(RosaReport.idle(before, generation, conditions, why));
    return Optional.empty();
  }

  private void report(Progress progress, ExternalAuthRecord signIn) {
    var report = new RosaReport(progress, readiness(progress), conditions);
    write(report.status(before, generation, signIn.signIn()));
    annotate(progress, report.hasSentSignIn() ? signIn.annotations() : Map.of());
    publishEndpoint(progress);
  }

  private void write(RosaStatus status) {
    var wanted = (ObjectNode) Json.tree(status);
    if (before.conditions() != null && before.observedGeneration() == null) {
      // Cluster API's own CRD prunes these, so they would differ for ever.
      wanted.remove(List.of("observedGeneration", "initialization"));
    }
    if (Json.convert(wanted, RosaStatus.class).equals(before)) {
      return;
    }
    pass.writeStatus(status);
    var now = status.readinessAt(generation);
    var then = before.readinessAt(requireNonNullElse(before.observedGeneration(), generation));
    RosaConditions.announce(context.events(), resource, then, now);
  }

  private void annotate(Progress progress, Map<String, String> sent) {
    var wanted = new HashMap<>(sent);
    // Neither a backup nor clusterctl move takes the status along.
    progress
        .cluster()
        .ifPresent(cluster -> wanted.put(ROSAControlPlane.KNOWN_CLUSTER, cluster.id()));
    if (RosaSpecs.hasExternalSignIn(resource.getSpec())) {
      var expiry = progress.credential().map(held -> held.expiresAt().toString());
      expiry.ifPresent(time -> wanted.put(ROSAControlPlane.CREDENTIAL_EXPIRY, time));
    }
    pass.annotate(wanted);
  }

  /** Cluster API's contract has the endpoint in the spec. All else there is the user's. */
  private void publishEndpoint(Progress progress) {
    progress
        .cluster()
        .filter(_ -> progress.stage() == Decision.Stage.RUNNING)
        .flatMap(cluster -> ApiEndpoint.of(cluster.details().server()))
        .filter(endpoint -> !endpoint.equals(resource.getSpec().controlPlaneEndpoint()))
        .ifPresent(endpoint -> pass.patch(MergePatch.ofSpec(new Published(endpoint))));
  }

  private boolean isForced() {
    return Api.annotation(resource, ROSAControlPlane.FORCE_DELETE)
        .filter(value -> !value.equals("false"))
        .isPresent();
  }
}
