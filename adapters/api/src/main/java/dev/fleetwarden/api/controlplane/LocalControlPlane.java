package dev.fleetwarden.api.controlplane;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.Condition;
import dev.fleetwarden.api.Conditions;
import dev.fleetwarden.api.ObservedStatus;
import dev.fleetwarden.api.fleet.Summarized;
import dev.fleetwarden.application.fleet.FleetOverview;
import dev.fleetwarden.domain.controlplane.LocalBlueprint;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The LocalControlPlane kind. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@Categories(Api.CATEGORY)
@JsonClassDescription(
    "A cluster of processes on the operator's own machine, which joins the fleet once it runs.")
@AdditionalPrinterColumn(name = "Ready", jsonPath = Api.READY)
@AdditionalPrinterColumn(name = "Reason", jsonPath = Api.REASON)
@AdditionalPrinterColumn(name = "Server", jsonPath = ".status.server")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class LocalControlPlane
    extends CustomResource<LocalControlPlane.Spec, LocalControlPlane.Status>
    implements Namespaced, Summarized {
  private static final long serialVersionUID = 1;

  public LocalBlueprint toBlueprint() {
    return new LocalBlueprint(
        Optional.ofNullable(getSpec()).map(Spec::featureGates).orElse(Map.of()));
  }

  @Override
  public void addTo(FleetOverview.Builder overview) {
    overview.add(
        new FleetOverview.ControlPlaneRow(
            getKind(),
            getMetadata().getName(),
            Conditions.current(this),
            Optional.empty(),
            Optional.ofNullable(getStatus()).map(Status::server)));
  }

  /** How the cluster runs. */
  public record Spec(
      @JsonPropertyDescription(
              "The API server's feature gates. A change restarts it, with its data kept.")
          @Nullable Map<String, Boolean> featureGates,
      @JsonPropertyDescription("Leaves the cluster as it is, and ignores edits.")
          @Nullable Boolean suspend) {}

  /** How the cluster stands. */
  public record Status(
      @Nullable Long observedGeneration,
      @JsonPropertyDescription("The API server's address.") @Nullable String server,
      @Nullable List<Condition> conditions)
      implements ObservedStatus {}
}
