package dev.fleetwarden.application.backup;

import static dev.fleetwarden.application.backup.TestObjects.FLEET;
import static dev.fleetwarden.application.backup.TestObjects.core;
import static dev.fleetwarden.application.backup.TestObjects.member;
import static dev.fleetwarden.application.backup.TestObjects.object;
import static dev.fleetwarden.application.backup.TestObjects.ours;
import static dev.fleetwarden.application.backup.TestObjects.owned;
import static dev.fleetwarden.application.backup.TestObjects.secret;
import static dev.fleetwarden.application.backup.TestObjects.with;

import dev.fleetwarden.domain.backup.Backup;
import dev.fleetwarden.domain.backup.BackupRules;
import dev.fleetwarden.domain.backup.CredentialState;
import dev.fleetwarden.domain.backup.FleetObject;
import dev.fleetwarden.domain.backup.GroupKind;
import dev.fleetwarden.domain.backup.PlatformBackup;
import dev.fleetwarden.domain.backup.Reference;
import dev.fleetwarden.domain.digest.Digests;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A hub with a fleet on it, and a platform whose control planes need an identity, which needs a
 * Secret.
 */
abstract class BackupFixture {
  static final Instant NOW = Instant.parse("2027-01-01T09:00:00Z");
  static final GroupKind PLANE = new GroupKind("cloud.example", "Plane");
  static final FleetObject IDENTITY = object("cloud.example/v1", "Identity", "", "lent");
  static final FleetObject KEYS =
      with(object("v1", "Secret", "system", "keys"), "data value", "old");

  final BackupRules rules = new BackupRules(List.of(new Cloud()));
  final FakeHubObjects old = new FakeHubObjects("old");

  BackupFixture() {
    old.put(with(FleetObject.namespace(FLEET.value()), "metadata labels tier", "gold"));
    old.put(FleetObject.namespace("system"));
    old.put(secret("one", "good"));
    old.put(member("one", "one"));
    old.put(ours("RBACCatalog", "access"));
  }

  private record Cloud() implements PlatformBackup {
    @Override
    public GroupKind controlPlane() {
      return PLANE;
    }

    @Override
    public List<Reference> referencesOf(FleetObject object, String systemNamespace) {
      return object.is(PLANE)
          ? List.of(
              Reference.to(IDENTITY.ref()),
              new Reference(GroupKind.SECRET.named(systemNamespace, "shared"), true))
          : object.is(IDENTITY.kind())
              ? List.of(
                  Reference.to(GroupKind.SECRET.named(systemNamespace, "keys")),
                  Reference.to(IDENTITY.ref()))
              : List.of();
    }

    /** One that has {@code spec.login} gets a verdict in {@code status.login}. */
    @Override
    public CredentialState credentialsOf(FleetObject plane) {
      if (plane.fields().at("spec", "login").isEmpty()) {
        return CredentialState.WORKS;
      }
      return plane
          .fields()
          .textAt("status", "login")
          .map(said -> said.equals("good") ? CredentialState.WORKS : CredentialState.broken(said))
          .orElse(CredentialState.LEFT_TO_THE_OPERATOR);
    }

    @Override
    public Map<String, String> annotationsFor(FleetObject plane) {
      return plane.fields().textAt("status", "id").map(id -> Map.of("known", id)).orElse(Map.of());
    }
  }

  /** Returns the control plane. */
  FleetObject addControlPlane() {
    old.put(IDENTITY);
    old.put(KEYS);
    var plane =
        old.put(
            with(
                with(
                    object("cloud.example/v1", "Plane", FLEET.value(), "prod"),
                    "spec edition",
                    "old"),
                "status id",
                "c-1"));
    old.put(owned(secret("prod-password", "p"), plane));
    return plane;
  }

  static FleetObject ledger(String name, String part) {
    return with(core("ConfigMap", name), "metadata labels fleetwarden.dev/project-ledger", part);
  }

  static FleetObject revision(String name, String set) {
    return with(
        object("apps/v1", "ControllerRevision", FLEET.value(), name),
        "metadata labels fleetwarden.dev/policy-set",
        Digests.of(set));
  }

  Backup backup() {
    return new BackUpFleet(old, rules, () -> NOW).run(FLEET, "system");
  }
}
