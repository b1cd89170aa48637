package dev.fleetwarden.application.certificate;

import dev.fleetwarden.domain.certificate.BoundToken;
import dev.fleetwarden.domain.certificate.LeaseReport;

/** Hears how leases fare, for metrics. It must not block. */
public interface RotationListener {
  /** A lease, a member whose token is renewed or, for the agent, its Secret. */
  record LeaseName(String namespace, String name) {
    @Override
    public String toString() {
      return namespace + "/" + name;
    }
  }

  default void reported(LeaseName lease, LeaseReport report) {}

  default void reported(LeaseName member, BoundToken token) {}

  default void rotated(LeaseName lease) {}

  default void failed(LeaseName lease, String reason) {}

  default void removed(LeaseName lease) {}
}
