package dev.fleetwarden.domain.backup;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a backup needs for one platform's control planes. */
public interface PlatformBackup {
  GroupKind controlPlane();

  /** They are restored before their control planes, which would otherwise import them anew. */
  default Optional<GroupKind> machinePool() {
    return Optional.empty();
  }

  /**
   * Asked of each object in the backup, and then of those that it names. The Secrets and ConfigMaps
   * of the fleet's namespace are there in any case.
   */
  default List<Reference> referencesOf(FleetObject object, String systemNamespace) {
    return List.of();
  }

  /**
   * Status is not restored. These annotations say what a control plane or a pool must remember of
   * it.
   */
  default Map<String, String> annotationsFor(FleetObject object) {
    return Map.of();
  }

  /**
   * What a control plane's status says of the credentials with which the operator reaches the
   * platform. A command cannot try them: some exist only where the operator runs.
   */
  default CredentialState credentialsOf(FleetObject plane) {
    return CredentialState.WORKS;
  }
}
