package dev.fleetwarden.application.controlplane;

import dev.fleetwarden.domain.controlplane.Action;
import dev.fleetwarden.domain.controlplane.ControlPlane;
import dev.fleetwarden.domain.controlplane.HostedCluster;
import dev.fleetwarden.domain.controlplane.Observation;
import java.util.Optional;

/**
 * A platform that hosts clusters. Every call but {@link #observe} throws {@link ActionFailed}, and
 * none waits for the platform to finish.
 *
 * @param <B> the platform's blueprint: what the cluster is made of, and where
 */
public interface ControlPlaneProvider<B> {
  /** Changes nothing. Any doubt is {@code Unknown}, never {@code Absent}. */
  Observation observe(ControlPlane plane, B blueprint);

  /** Starts a cluster that carries the control plane's stamp. Never makes a second one. */
  HostedCluster create(ControlPlane plane, B blueprint);

  void change(ControlPlane plane, B blueprint, HostedCluster cluster, Action.Change change);

  /**
   * A new admin credential; empty while the platform is still preparing it.
   *
   * @param password the admin's, already safe on the hub, if the enrolment asked for one
   */
  Optional<AdminAccess> grantAccess(B blueprint, HostedCluster cluster, Optional<String> password);
}
