package dev.fleetwarden.domain.rbac;

import dev.fleetwarden.domain.delivery.FleetwardenMarks;
import dev.fleetwarden.domain.delivery.LiveObject;
import dev.fleetwarden.domain.delivery.Metadata;
import dev.fleetwarden.domain.delivery.Ownership;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells from an object's marks whether something other than a person keeps it. */
final class Keepers {
  private static final Set<String> BY_HAND = Set.of("kubectl", "kustomize");
  private static final List<String> DISTRIBUTION_PREFIXES =
      List.of("kubeadm:", "eks:", "gce:", "gke:");

  /** The start of a label's or an annotation's key, and who writes it. The first match holds. */
  private static final List<Map.Entry<String, String>> MARKS =
      List.of(
          Map.entry("kustomize.toolkit.fluxcd.io/name", "Flux"),
          Map.entry("helm.toolkit.fluxcd.io/name", "Flux"),
          Map.entry("argocd.argoproj.io/", "Argo CD"),
          Map.entry("meta.helm.sh/", "Helm"),
          Map.entry("helm.sh/", "Helm"),
          Map.entry("k0rdent.mirantis.com/managed-by", "k0rdent"),
          Map.entry("addonmanager.kubernetes.io/mode", "the add-on manager"),
          Map.entry("eks.amazonaws.com/component", "EKS"),
          Map.entry("objectset.rio.cattle.io/", "Rancher"),
          Map.entry("olm.owner", "Operator Lifecycle Manager"),
          Map.entry("include.release.openshift.io/", "OpenShift"),
          Map.entry(FleetwardenMarks.OWNER, "Fleetwarden"),
          Map.entry(FleetwardenMarks.FLEET, "Fleetwarden"));

  private Keepers() {}

  /** Why the object is not hand-made; empty if it is. */
  static Optional<String> objection(LiveObject object) {
    var metadata = object.metadata();
    var name = object.key().name();
    if (metadata.terminating()) {
      return Optional.of("being deleted");
    }
    if (object.content().isKeptByCluster()) {
      return Optional.of("aggregated by Kubernetes");
    }
    if (Ownership.belongsToKubernetes(object)
        || DISTRIBUTION_PREFIXES.stream().anyMatch(name::startsWith)) {
      return Optional.of("owned by Kubernetes");
    }
    if (name.startsWith("fleetwarden:")) {
      return Optional.of("owned by Fleetwarden");
    }
    return MARKS.stream()
        .filter(mark -> carries(metadata, mark.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .or(
            () ->
                metadata
                    .labels()
                    .get(FleetwardenMarks.MANAGED_BY)
                    .filter(manager -> !BY_HAND.contains(manager)))
        .or(() -> metadata.labels().get("heritage").filter("Helm"::equals))
        .or(() -> Optional.of("a controller").filter(_ -> metadata.dependent()))
        .or(
            () ->
                metadata
                    .labels()
                    .get("app.kubernetes.io/instance")
                    .map(
                        _ ->
                            "Argo CD or an installer, going by the label app.kubernetes.io/instance"))
        .map(keeper -> "owned by " + keeper);
  }

  private static boolean carries(Metadata metadata, String prefix) {
    return Stream.concat(
            metadata.labels().entries().keySet().stream(), metadata.annotations().keySet().stream())
        .anyMatch(key -> key.startsWith(prefix));
  }
}
