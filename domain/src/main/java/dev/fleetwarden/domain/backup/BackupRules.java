package dev.fleetwarden.domain.backup;

import dev.fleetwarden.domain.digest.Digests;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.project.IdLedger;
import dev.fleetwarden.domain.project.PendingNames;
import dev.fleetwarden.domain.quota.QuotaLedger;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What belongs in a fleet's backup, and in which form.
 *
 * @param platforms what each platform needs for its control planes
 */
public record BackupRules(List<PlatformBackup> platforms) {
  private static final String LEDGER_PART = "fleetwarden.dev/project-ledger";
  private static final String OF_SET = "fleetwarden.dev/policy-set";
  private static final String OWNER = "fleetwarden.dev/owner";

  /** Each hub makes its own. */
  private static final Set<String> AUTHORITIES =
      Set.of("kube-root-ca.crt", "openshift-service-ca.crt");

  /** Another hub would refuse the first. The others would undo a sign-out, or use a key twice. */
  private static final Set<String> SHORT_LIVED =
      Set.of(
          "kubernetes.io/service-account-token",
          "fleetwarden.dev/session",
          "fleetwarden.dev/authorization-code",
          "fleetwarden.dev/next-key");

  public BackupRules {
    platforms = List.copyOf(platforms);
  }

  /**
   * The kinds of which all in the fleet's namespace is taken. No spec is read to choose among its
   * Secrets, so those of a new kind or field come along.
   *
   * @param ours the kinds of our group that the hub serves
   */
  public Set<GroupKind> kinds(Collection<GroupKind> ours) {
    var kinds = new LinkedHashSet<>(ours);
    platforms.forEach(platform -> kinds.add(platform.controlPlane()));
    platforms.forEach(platform -> platform.machinePool().ifPresent(kinds::add));
    kinds.addAll(List.of(GroupKind.SECRET, GroupKind.CONFIG_MAP, GroupKind.REVISION));
    return kinds;
  }

  public List<Reference> referencesOf(FleetObject object, String systemNamespace) {
    if (object.isBeingDeleted()) {
      return List.of();
    }
    return Stream.concat(
            object
                .credentialSecret()
                .map(secret -> new Reference(secret, object.is(GroupKind.LEASE)))
                .stream(),
            platforms.stream().flatMap(each -> each.referencesOf(object, systemNamespace).stream()))
        .toList();
  }

  /** The fleet that these objects make up. Throws {@link InvalidSpecException} unless it is one. */
  public FleetName fleetOf(List<FleetObject> objects) {
    var fleets =
        objects.stream()
            .filter(this::makesAFleet)
            .map(object -> object.ref().namespace())
            .distinct()
            .sorted()
            .toList();
    if (fleets.size() != 1 || fleets.getFirst().isEmpty()) {
      throw new InvalidSpecException(
          "",
          fleets.isEmpty()
              ? "it holds no object of Fleetwarden's kinds"
              : fleets.contains("")
                  ? "it has objects with no metadata.namespace, which is their fleet's name on the members"
                  : "a backup is of one fleet, and this has " + Words.few(fleets));
    }
    return new FleetName(fleets.getFirst());
  }

  public boolean makesAFleet(FleetObject object) {
    return object.kind().isOurs() || isControlPlane(object);
  }

  /** From objects as a hub has them, or as a file does. What was made so before stays as it is. */
  public Backup backupOf(
      FleetName fleet,
      Optional<Instant> takenAt,
      List<FleetObject> found,
      List<String> gaps,
      List<String> warnings) {
    var all = new ArrayList<>(warnings);
    var kept = new ArrayList<FleetObject>();
    for (var object : found) {
      if (object.isBeingDeleted()) {
        // It would come back as wanted, and a policy would grant what its deletion revoked.
        all.add(object + " was being deleted, and is left out");
      } else if (!isTiedToItsHub(object)) {
        kept.add(object);
      }
    }
    var owners = ownersByMark(kept);
    var objects =
        kept.stream()
            .map(object -> withLostOwner(portable(object), owners))
            .sorted(
                Comparator.comparing(this::stageOf)
                    .thenComparing(FleetObject::ref, ObjectRef.ORDER))
            .toList();
    return new Backup(fleet, takenAt, objects, gaps, all);
  }

  Set<ObjectRef> unexpectedIn(Backup backup) {
    var fleet = backup.fleet();
    // The file does not say which is the system namespace, so any but the fleet's may be.
    Function<ObjectRef, ObjectRef> anywhere =
        ref -> ref.isIn(fleet) ? ref : ref.kind().named("", ref.name());
    var named =
        backup.objects().stream()
            .flatMap(object -> referencesOf(object, "").stream())
            .map(reference -> anywhere.apply(reference.target()))
            .collect(Collectors.toCollection(HashSet::new));
    named.add(GroupKind.NAMESPACE.named("", fleet.value()));
    var whole = kinds(List.of());
    return backup.objects().stream()
        .map(FleetObject::ref)
        .filter(ref -> !(ref.isIn(fleet) && (ref.kind().isOurs() || whole.contains(ref.kind()))))
        .filter(ref -> !named.contains(anywhere.apply(ref)))
        .collect(Collectors.toSet());
  }

  RestoreStage stageOf(FleetObject object) {
    var kind = object.kind();
    if (isControlPlane(object)) {
      return RestoreStage.CONTROL_PLANES;
    }
    if (kind.isOurs()) {
      return kind.equals(GroupKind.LOCK)
          ? RestoreStage.LOCKS
          : kind.equals(GroupKind.USER_GROUP)
              ? RestoreStage.GROUPS
              : kind.equals(GroupKind.MEMBER)
                  ? RestoreStage.MEMBERS
                  : kind.equals(GroupKind.REQUEST) ? RestoreStage.REQUESTS : RestoreStage.POLICIES;
    }
    if (isLedgerHead(object)) {
      return RestoreStage.LEDGER;
    }
    if (List.of(GroupKind.SECRET, GroupKind.CONFIG_MAP, GroupKind.REVISION).contains(kind)) {
      return RestoreStage.DATA;
    }
    return kind.equals(GroupKind.NAMESPACE) ? RestoreStage.NAMESPACES : RestoreStage.REFERENCED;
  }

  /** The object in the form in which a backup has it, so that the two can be compared. */
  FleetObject portable(FleetObject object) {
    var portable = object.portable();
    for (var platform : platforms) {
      if (object.is(platform.controlPlane())
          || platform.machinePool().filter(object::is).isPresent()) {
        for (var annotation : platform.annotationsFor(object).entrySet()) {
          portable = portable.withAnnotation(annotation.getKey(), annotation.getValue());
        }
      }
    }
    // Blocks may have been handed out since, so it must not speak for a member that is down.
    return isLedgerHead(object) ? portable.withAnnotation(IdLedger.RESTORED, "true") : portable;
  }

  static boolean isPartOfLedger(FleetObject object) {
    return object.is(GroupKind.CONFIG_MAP) && object.label(LEDGER_PART).isPresent();
  }

  static boolean isLedgerHead(FleetObject object) {
    return isPartOfLedger(object) && object.label(LEDGER_PART).equals(Optional.of("head"));
  }

  /** For a revision, the mark of the set that it belongs to. */
  static Optional<String> setOf(FleetObject object) {
    return object.label(OF_SET).filter(_ -> object.is(GroupKind.REVISION));
  }

  /** As {@link PlatformBackup#credentialsOf} tells it; empty for what is no control plane. */
  public Optional<CredentialState> platformCredentialsOf(FleetObject object) {
    return platformOf(object).map(platform -> platform.credentialsOf(object));
  }

  private boolean isControlPlane(FleetObject object) {
    return platformOf(object).isPresent();
  }

  private Optional<PlatformBackup> platformOf(FleetObject plane) {
    return platforms.stream().filter(platform -> plane.is(platform.controlPlane())).findFirst();
  }

  private static boolean isTiedToItsHub(FleetObject object) {
    return object.is(GroupKind.CONFIG_MAP)
        // A quota's ledger is out of date at once, and the members have all that it says.
        ? AUTHORITIES.contains(object.name())
            || object.label(QuotaLedger.MARK).isPresent()
            || object.label(PendingNames.MARK).isPresent()
        : object.is(GroupKind.SECRET)
            && SHORT_LIVED.contains(object.fields().textAt("type").orElse(""));
  }

  private Map<String, FleetObject> ownersByMark(List<FleetObject> objects) {
    var owners = new HashMap<String, FleetObject>();
    for (var object : objects) {
      if (object.is(GroupKind.POLICY_SET)) {
        owners.put(Digests.of(object.name()), object);
      } else if (isControlPlane(object)) {
        owners.put(object.ref().toString(), object);
      }
    }
    return owners;
  }

  /** A backup by kubectl has no owner references, but our own marks still name the owner. */
  private static FleetObject withLostOwner(FleetObject object, Map<String, FleetObject> owners) {
    return setOf(object)
        .or(() -> object.annotation(OWNER))
        .filter(_ -> object.owners().isEmpty())
        .map(owners::get)
        .filter(
            owner ->
                owner.ref().namespace().equals(object.ref().namespace())
                    && !owner.is(object.kind()))
        .map(owner -> object.withOwners(List.of(OwnerRef.toController(owner))))
        .orElse(object);
  }
}
