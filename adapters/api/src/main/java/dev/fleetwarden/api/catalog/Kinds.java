package dev.fleetwarden.api.catalog;

import dev.fleetwarden.api.admission.AdmissionPolicySetResource;
import dev.fleetwarden.api.certificate.CertificateLeaseResource;
import dev.fleetwarden.api.controlplane.LocalControlPlane;
import dev.fleetwarden.api.controlplane.rosa.ROSAControlPlane;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.api.fleet.Summarized;
import dev.fleetwarden.api.project.ProjectPolicyResource;
import dev.fleetwarden.api.rbac.RBACCatalog;
import java.util.List;

/** Our kinds, for whatever must treat them all alike. */
public final class Kinds {
  /** Those that {@code status} and the console show. A hub may serve only some. */
  public static final List<Class<? extends Summarized>> SUMMARIZED =
      List.of(
          // One to a line.
          MemberCluster.class,
          LocalControlPlane.class,
          ROSAControlPlane.class,
          RBACCatalog.class,
          CertificateLeaseResource.class,
          AdmissionPolicySetResource.class,
          ProjectPolicyResource.class);

  private Kinds() {}
}
