package dev.fleetwarden.hub.certificate;

import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.kubeclient.Mirror;
import dev.fleetwarden.kubeclient.Mirrors;
import dev.fleetwarden.kubeclient.ObjectName;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Follows the Secrets of each fleet that a controller has work in. */
final class FleetSecrets {
  private final Mirrors mirrors;
  private final Consumer<ObjectName> changed;
  private final Consumer<String> listed;
  private final Set<FleetName> followed = ConcurrentHashMap.newKeySet();

  /** {@code listed} hears a fleet's namespace once its Secrets are known. */
  FleetSecrets(Mirrors mirrors, Consumer<ObjectName> changed, Consumer<String> listed) {
    this.mirrors = mirrors;
    this.changed = changed;
    this.listed = listed;
  }

  /** Empty until the first full listing, before which absence means nothing. */
  Optional<Mirror<Secret>> of(FleetName fleet) {
    var mirror = mirrors.secrets(fleet);
    if (followed.add(fleet)) {
      mirror.onKey(changed);
      mirror.onSynced(() -> listed.accept(fleet.value()));
    }
    return mirror.isSynced() ? Optional.of(mirror) : Optional.empty();
  }
}
