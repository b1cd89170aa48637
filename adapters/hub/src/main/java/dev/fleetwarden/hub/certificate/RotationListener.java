package dev.fleetwarden.hub.certificate;

import dev.fleetwarden.domain.certificate.LeaseReport;
import dev.fleetwarden.kubeclient.ObjectName;

/** Hears how leases fare, for metrics. It must not block. */
public interface RotationListener {
  default void reported(ObjectName lease, LeaseReport report) {}

  default void rotated(ObjectName lease) {}

  default void failed(ObjectName lease, String reason) {}

  default void removed(ObjectName lease) {}
}
