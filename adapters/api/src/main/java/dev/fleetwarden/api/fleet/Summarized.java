package dev.fleetwarden.api.fleet;

import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.fleetwarden.application.fleet.FleetOverview;
import dev.fleetwarden.domain.fleet.FleetName;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Collection;

/** A kind that has a place in a fleet's overview. */
// Else HasMetadata's own deserializer would win over CustomResource's, and make a generic object.
@JsonDeserialize(using = JsonDeserializer.None.class)
public interface Summarized extends HasMetadata {
  void addTo(FleetOverview.Builder overview);

  static FleetOverview overview(FleetName fleet, Collection<? extends Summarized> objects) {
    var overview = new FleetOverview.Builder(fleet);
    objects.forEach(object -> object.addTo(overview));
    return overview.build();
  }
}
