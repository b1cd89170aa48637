package dev.fleetwarden.platform.controlplane;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.domain.controlplane.ControlPlane;
import dev.fleetwarden.domain.controlplane.ControlPlaneId;
import dev.fleetwarden.domain.controlplane.Enrolment;
import dev.fleetwarden.domain.controlplane.Progress;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.status.Readiness;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;
import java.util.Set;

/** What every kind of control plane says in its metadata. */
public final class ControlPlanes {
  private ControlPlanes() {}

  public static ControlPlaneId idOf(HasMetadata resource) {
    return new ControlPlaneId(Api.fleetOf(resource), resource.getMetadata().getName());
  }

  public static ControlPlane.Wish wishOf(HasMetadata resource, boolean force) {
    return ControlPlane.Wish.of(
        resource.isMarkedForDeletion(), protection(resource).orElse(false), force);
  }

  /** Empty if the object does not say whether it is protected from deletion. */
  public static Optional<Boolean> protection(HasMetadata resource) {
    return Api.annotation(resource, ControlPlane.DELETION_PROTECTION).map(ControlPlane::protects);
  }

  /** A pass's readiness, with the way out of a deletion that cannot go on. */
  public static Readiness readiness(Progress progress, String forceAnnotation) {
    var readiness = progress.readiness();
    return progress.isStuckDeleting()
        ? readiness.adding(
            "To let this object go and leave the cluster running, annotate "
                + forceAnnotation
                + "=true")
        : readiness;
  }

  /** Whether the annotation is {@code true}. */
  public static boolean says(HasMetadata resource, String annotation) {
    return Api.annotation(resource, annotation).filter(Boolean::parseBoolean).isPresent();
  }

  public static Enrolment enrolment(
      HasMetadata resource, String member, Labels labels, Set<Enrolment.Kept> secrets) {
    var metadata = resource.getMetadata();
    return new Enrolment(
        new MemberId(Api.fleetOf(resource), new MemberName(member)), labels,
        new Enrolment.Owner(
                resource.getApiVersion(),
                resource.getKind(),
                metadata.getName(),
                metadata.getUid()),
            secrets);
  }
}
