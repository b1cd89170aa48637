package dev.fleetwarden.domain.backup;

import static dev.fleetwarden.domain.backup.RestoreOrder.SUSPEND;
import static dev.fleetwarden.domain.backup.RestoreStep.Action.CREATE;
import static dev.fleetwarden.domain.backup.RestoreStep.Action.KEEP;
import static dev.fleetwarden.domain.backup.RestoreStep.Action.REPLACE;
import static dev.fleetwarden.domain.backup.RestoreStep.Action.UNCHANGED;
import static dev.fleetwarden.domain.backup.RestoreStep.Action.WAIT;

import dev.fleetwarden.domain.digest.Digests;
import dev.fleetwarden.domain.lifecycle.Suspension;
import dev.fleetwarden.domain.review.Staging;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides what of a backup is safe to write to a hub. What is missing is made. Of what is there,
 * only what people declare goes back to the backup: the rest records the world as it is now.
 */
public final class Restore {

  private final BackupRules rules;
  private final Backup backup;
  private final Map<ObjectRef, FleetObject> hub;
  private final Map<ObjectRef, FleetObject> saved = new LinkedHashMap<>();

  /** By Secret, the members that name it: the hub's, and those that it lacks. */
  private final Map<ObjectRef, List<FleetObject>> users = new HashMap<>();

  private final Set<String> setsWithRevision = new HashSet<>();
  private final boolean hubHasLedger;

  /**
   * {@code hub} has all of the fleet that the hub has, and its namesakes of the backup's objects.
   */
  public Restore(BackupRules rules, Backup backup, Map<ObjectRef, FleetObject> hub) {
    this.rules = rules;
    this.backup = backup;
    this.hub = Map.copyOf(hub);
    backup.objects().forEach(object -> saved.put(object.ref(), object));
    Stream.concat(
            hub.values().stream(),
            saved.values().stream().filter(each -> !hub.containsKey(each.ref())))
        .filter(object -> object.is(GroupKind.MEMBER))
        .forEach(
            member ->
                member
                    .credentialSecret()
                    .ifPresent(
                        secret ->
                            users.computeIfAbsent(secret, _ -> new ArrayList<>()).add(member)));
    var sets =
        hub.values().stream()
            .filter(object -> object.is(GroupKind.POLICY_SET))
            .map(set -> Digests.of(set.name()))
            .collect(Collectors.toSet());
    hub.values()
        .forEach(
            object ->
                BackupRules.setOf(object).filter(sets::contains).ifPresent(setsWithRevision::add));
    hubHasLedger = hub.values().stream().anyMatch(BackupRules::isLedgerHead);
  }

  /** The namespaces that the backup's objects need. */
  public static Set<ObjectRef> namespacesOf(Backup backup) {
    return backup.objects().stream()
        .map(object -> object.ref().namespace())
        .filter(name -> !name.isEmpty())
        .map(name -> GroupKind.NAMESPACE.named("", name))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /**
   * The members for which the hub and the backup have different credentials, as the hub has them.
   */
  public List<FleetObject> membersToTry() {
    return users.entrySet().stream()
        .flatMap(
            each ->
                each.getValue().stream()
                    .filter(member -> differs(each.getKey()) || namesAnotherSecret(member)))
        .toList();
  }

  public RestorePlan plan(CredentialTrials trials) {
    var steps = new ArrayList<RestoreStep>();
    for (var namespace : namespacesOf(backup)) {
      if (!saved.containsKey(namespace) && !hub.containsKey(namespace)) {
        steps.add(step(CREATE, FleetObject.namespace(namespace.name()), ""));
      }
    }
    backup.objects().forEach(object -> steps.add(decide(object, trials)));
    var others = hub.values().stream().filter(object -> !saved.containsKey(object.ref()));
    return new RestorePlan(
        backup,
        steps,
        others.sorted(Comparator.comparing(FleetObject::ref, ObjectRef.ORDER)).toList(),
        rules.unexpectedIn(backup));
  }

  private RestoreStep decide(FleetObject object, CredentialTrials trials) {
    var stored = hub.get(object.ref());
    if (stored == null) {
      boolean outdated =
          BackupRules.isPartOfLedger(object)
              ? hubHasLedger
              : BackupRules.setOf(object).filter(setsWithRevision::contains).isPresent();
      return outdated ? step(KEEP, object, "the hub has a later one") : step(CREATE, object, "");
    }
    if (stored.isBeingDeleted()) {
      return step(WAIT, object, "it is being deleted; restore again once it is gone");
    }
    if (rules.portable(stored).statesTheSameAs(object)) {
      return step(UNCHANGED, object, "");
    }
    if (!object.ref().isIn(backup.fleet())) {
      return step(KEEP, object, "it is outside the fleet's namespace, and others may rest on it");
    }
    return switch (rules.stageOf(object)) {
      case LOCKS -> step(KEEP, object, "a restore changes no lock");
      case REQUESTS -> step(KEEP, object, "a restore changes no request");
      case LEDGER -> step(KEEP, object, "the hub has a later one");
      case NAMESPACES, REFERENCED, CONTROL_PLANES ->
          step(KEEP, object, "it describes a cluster as it is now");
      case DATA -> decideData(object, stored, trials);
      case GROUPS, MEMBERS, POLICIES ->
          stored.owners().isEmpty()
              ? replace(object, stored, trials)
              : step(KEEP, object, "its owner on the hub keeps it");
    };
  }

  private RestoreStep decideData(FleetObject object, FleetObject stored, CredentialTrials trials) {
    if (object.content().equals(stored.content())) {
      return step(UNCHANGED, object, "");
    }
    var members = users.getOrDefault(object.ref(), List.of());
    boolean mends =
        members.stream().allMatch(trials::isBrokenOnHub)
            && members.stream()
                .anyMatch(member -> trials.favourTheBackup(member) && !namesAnotherSecret(member));
    return mends
        ? step(REPLACE, object, "the hub's credential does not work, and the backup's does")
        : step(
            KEEP,
            object,
            "the hub's may be newer; to get the backup's, delete it and restore again");
  }

  private RestoreStep replace(FleetObject object, FleetObject stored, CredentialTrials trials) {
    var wanted = object;
    var notes = new ArrayList<String>();
    if (object.is(GroupKind.MEMBER)
        && !(trials.favourTheBackup(stored) && bringsItsSecret(object))) {
      wanted = withCredentialOf(stored, object);
      if (namesAnotherSecret(stored)) {
        notes.add("it keeps the hub's credential");
      }
    }
    // As with apply: whoever suspended it had a reason that the backup cannot know.
    if (Staging.suspensionOf(stored.fields()) == Suspension.DELIBERATE && !object.has(SUSPEND)) {
      wanted = wanted.withSpecFieldOf(stored, SUSPEND);
      notes.add("it stays suspended");
    }
    var action = !wanted.statesTheSameAs(stored) ? REPLACE : notes.isEmpty() ? UNCHANGED : KEEP;
    return step(action, wanted, String.join(", and ", notes));
  }

  /** Our annotations say whom the credential names, which {@code leave} goes by. */
  private static FleetObject withCredentialOf(FleetObject stored, FleetObject member) {
    var result =
        member.withSpecFieldOf(stored, "kubeconfigSecretRef").withSpecFieldOf(stored, "renewToken");
    for (var key : stored.annotations().fields().keySet()) {
      if (key.startsWith(GroupKind.OUR_GROUP + "/")) {
        result = result.withAnnotation(key, stored.annotation(key).orElse(""));
      }
    }
    return result;
  }

  /** Whether the Secret that was tried with the backup's member is the one that it would get. */
  private boolean bringsItsSecret(FleetObject member) {
    var stored = hub.get(member.ref());
    return member
        .credentialSecret()
        .filter(secret -> !differs(secret) || (stored != null && !namesAnotherSecret(stored)))
        .isPresent();
  }

  private boolean differs(ObjectRef secret) {
    var stored = hub.get(secret);
    var object = saved.get(secret);
    return stored != null && object != null && !stored.content().equals(object.content());
  }

  private boolean namesAnotherSecret(FleetObject member) {
    var object = saved.get(member.ref());
    return object != null
        && !object
            .fields()
            .at("spec", "kubeconfigSecretRef")
            .equals(member.fields().at("spec", "kubeconfigSecretRef"));
  }

  private RestoreStep step(RestoreStep.Action action, FleetObject wanted, String note) {
    return new RestoreStep(
        rules.stageOf(wanted), action, wanted, Optional.ofNullable(hub.get(wanted.ref())), note);
  }
}
