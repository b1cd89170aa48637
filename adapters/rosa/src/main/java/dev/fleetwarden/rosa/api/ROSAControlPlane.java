package dev.fleetwarden.rosa.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.ClusterApi;
import dev.fleetwarden.api.fleet.Summarized;
import dev.fleetwarden.application.fleet.FleetOverview;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crd.generator.annotation.Labels;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Optional;

/** The ROSAControlPlane kind. */
@Group(ClusterApi.CONTROL_PLANES)
@Version(ClusterApi.VERSION)
@Categories(ClusterApi.CATEGORY)
@ShortNames("rosacp")
@Labels({ClusterApi.OLD_CONTRACT, ClusterApi.CONTRACT, ClusterApi.MOVABLE})
@JsonClassDescription("A hosted OpenShift cluster on AWS, which joins the fleet once it runs.")
@AdditionalPrinterColumn(name = "Ready", jsonPath = Api.READY)
@AdditionalPrinterColumn(name = "Reason", jsonPath = Api.REASON)
@AdditionalPrinterColumn(name = "Version", jsonPath = ".status.version")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class ROSAControlPlane extends CustomResource<RosaSpec, RosaStatus>
    implements Namespaced, Summarized {
  public static final String FINALIZER = "rosacontrolplane." + ClusterApi.CONTROL_PLANES;
  private static final String PREFIX = ClusterApi.CONTROL_PLANES + "/rosacontrolplane-";
  public static final String FORCE_DELETE = PREFIX + "force-delete";
  public static final String LAST_APPLIED_PROVIDER = PREFIX + "last-applied-external-auth-provider";

  /** Whether OCM and AWS take its credentials. It is absent while that is unknown. */
  public static final String CREDENTIALS_ACCEPTED = "CredentialsAccepted";

  public static final String CREDENTIAL_EXPIRY = PREFIX + "credential-expiry";

  /** A copy of {@code status.id}, for when the object comes back without its status. */
  public static final String KNOWN_CLUSTER = "fleetwarden.dev/known-cluster";

  private static final long serialVersionUID = 1;

  @Override
  public void addTo(FleetOverview.Builder overview) {
    var status = requireNonNullElse(getStatus(), RosaStatus.NONE);
    overview.add(
        new FleetOverview.ControlPlaneRow(
            getKind(),
            getMetadata().getName(),
            status.readinessAt(Api.generationOf(this)),
            Optional.ofNullable(status.version()),
            Optional.ofNullable(getSpec())
                .map(RosaSpec::controlPlaneEndpoint)
                .flatMap(ApiEndpoint::url)));
  }
}
