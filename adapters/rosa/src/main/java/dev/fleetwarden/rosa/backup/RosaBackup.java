package dev.fleetwarden.rosa.backup;

import dev.fleetwarden.api.ClusterApi;
import dev.fleetwarden.domain.backup.CredentialState;
import dev.fleetwarden.domain.backup.FleetObject;
import dev.fleetwarden.domain.backup.GroupKind;
import dev.fleetwarden.domain.backup.ObjectRef;
import dev.fleetwarden.domain.backup.PlatformBackup;
import dev.fleetwarden.domain.backup.Reference;
import dev.fleetwarden.domain.controlplane.ControlPlane;
import dev.fleetwarden.domain.controlplane.rosa.OcmLending;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.rosa.api.ROSAControlPlane;
import dev.fleetwarden.rosa.api.ROSAMachinePool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A ROSAControlPlane's identities, credentials, roles and network, and its place under Cluster API.
 */
public final class RosaBackup implements PlatformBackup {
  private static final GroupKind PLANE =
      new GroupKind(ClusterApi.CONTROL_PLANES, "ROSAControlPlane");
  private static final GroupKind CLUSTER = new GroupKind(ClusterApi.GROUP, ClusterApi.CLUSTER);
  private static final GroupKind POOL = infrastructure("ROSAMachinePool");
  private static final GroupKind ROSA_CLUSTER = infrastructure("ROSACluster");

  @Override
  public GroupKind controlPlane() {
    return PLANE;
  }

  @Override
  public Optional<GroupKind> machinePool() {
    return Optional.of(POOL);
  }

  @Override
  public List<Reference> referencesOf(FleetObject object, String systemNamespace) {
    var spec = object.fields().mappingAt("spec");
    if (object.is(PLANE)) {
      return ofControlPlane(object, spec, systemNamespace);
    }
    if (object.is(POOL)) {
      return object.owners().stream()
          .filter(
              owner ->
                  owner.kind().equals(new GroupKind(ClusterApi.GROUP, ClusterApi.MACHINE_POOL)))
          .map(owner -> Reference.to(owner.kind().named(object.ref().namespace(), owner.name())))
          .toList();
    }
    var named =
        object.is(CLUSTER)
            ? spec.textAt("infrastructureRef", "name")
                .filter(
                    _ ->
                        spec.textAt("infrastructureRef", "kind")
                            .equals(Optional.of(ROSA_CLUSTER.kind())))
                .map(name -> ROSA_CLUSTER.named(object.ref().namespace(), name))
            : object.is(infrastructure("AWSClusterStaticIdentity"))
                ? spec.textAt("secretRef")
                    .map(name -> GroupKind.SECRET.named(systemNamespace, name))
                : object.kind().group().equals(ClusterApi.INFRASTRUCTURE)
                    ? identity(spec, "sourceIdentityRef").or(() -> identity(spec, "identityRef"))
                    : Optional.<ObjectRef>empty();
    return named.map(Reference::to).stream().toList();
  }

  /**
   * Without its cluster's ID, a control plane that finds no cluster would make another. A pool that
   * only another controller has tended has no mark but its status.
   */
  @Override
  public Map<String, String> annotationsFor(FleetObject object) {
    return object
        .fields()
        .textAt("status", "id")
        .filter(id -> !id.isEmpty() && object.annotation(ROSAMachinePool.KNOWN_POOL).isEmpty())
        .map(
            id ->
                object.is(POOL)
                    ? Map.of(ControlPlane.ADOPT, "true")
                    : Map.of(ROSAControlPlane.KNOWN_CLUSTER, id))
        .orElse(Map.of());
  }

  @Override
  public CredentialState credentialsOf(FleetObject plane) {
    return plane
        .condition(ROSAControlPlane.CREDENTIALS_ACCEPTED)
        .map(
            said ->
                said.textAt("status").equals(Optional.of("True"))
                    ? CredentialState.WORKS
                    : CredentialState.broken(said.textAt("message").orElse("")))
        .or(
            () ->
                plane
                    .condition("Ready")
                    .flatMap(ready -> ready.textAt("message"))
                    .map(CredentialState::unknown))
        .orElse(CredentialState.LEFT_TO_THE_OPERATOR);
  }

  private static List<Reference> ofControlPlane(
      FleetObject plane, Tree spec, String systemNamespace) {
    var fleet = plane.ref().namespace();
    var needed = new ArrayList<ObjectRef>();
    needed.add(
        identity(spec, "identityRef")
            .orElse(infrastructure("AWSClusterControllerIdentity").named("", "default")));
    spec.textAt("rosaRoleConfigRef", "name")
        .ifPresent(name -> needed.add(infrastructure("ROSARoleConfig").named(fleet, name)));
    spec.textAt("rosaNetworkRef", "name")
        .ifPresent(name -> needed.add(infrastructure("ROSANetwork").named(fleet, name)));
    plane.owners().stream()
        .filter(owner -> owner.kind().equals(CLUSTER))
        .forEach(owner -> needed.add(CLUSTER.named(fleet, owner.name())));
    var credentials =
        spec.textAt("credentialsSecretRef", "name")
            .map(name -> Reference.to(GroupKind.SECRET.named(fleet, name)))
            // The operator may have a token in its environment instead.
            .orElse(
                new Reference(
                    GroupKind.SECRET.named(systemNamespace, OcmLending.SHARED_SECRET), true));
    return Stream.concat(needed.stream().map(Reference::to), Stream.of(credentials)).toList();
  }

  private static Optional<ObjectRef> identity(Tree spec, String field) {
    return spec.textAt(field, "kind")
        .flatMap(
            kind -> spec.textAt(field, "name").map(name -> infrastructure(kind).named("", name)));
  }

  private static GroupKind infrastructure(String kind) {
    return new GroupKind(ClusterApi.INFRASTRUCTURE, kind);
  }
}
