package dev.fleetwarden.application.backup;

import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.backup.Backup;
import dev.fleetwarden.domain.backup.BackupRules;
import dev.fleetwarden.domain.backup.CredentialState;
import dev.fleetwarden.domain.backup.CredentialTrials;
import dev.fleetwarden.domain.backup.FleetObject;
import dev.fleetwarden.domain.backup.GroupKind;
import dev.fleetwarden.domain.backup.ObjectRef;
import dev.fleetwarden.domain.backup.Restore;
import dev.fleetwarden.domain.backup.RestorePlan;
import dev.fleetwarden.domain.review.Forecast;
import dev.fleetwarden.domain.text.Words;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans a restore, has it reviewed, and carries it out. It can be repeated from any point. */
public final class RestoreFleet {
  private final HubObjects hub;
  private final BackupRules rules;
  private final TryCredentials credentials;
  private final InstantSource clock;

  public RestoreFleet(
      HubObjects hub, BackupRules rules, TryCredentials credentials, InstantSource clock) {
    this.clock = clock;
    this.hub = hub;
    this.rules = rules;
    this.credentials = credentials;
  }

  /**
   * What the members would make of a restore.
   *
   * @param unknown what the forecast could not tell
   */
  public record Review(Forecast forecast, List<String> unknown) {}

  /**
   * How a restore ended.
   *
   * @param objections if there are any, nothing was written
   * @param failures if there are any, the restore must be repeated
   * @param written how many objects were created or replaced
   * @param relinked how many that were there already got their owner references repaired
   * @param credentials those that the restored fleet has, and that are not known to work
   */
  public record Result(
      List<String> objections,
      List<String> failures,
      int written,
      int relinked,
      SortedMap<ObjectRef, CredentialState> credentials) {
    public boolean isFine() {
      return objections.isEmpty() && failures.isEmpty() && !hasBrokenCredentials();
    }

    public boolean hasBrokenCredentials() {
      return credentials.values().stream().anyMatch(CredentialState::isBroken);
    }
  }

  /** What a restore may write. */
  public enum Consent {
    NONE,
    /** All or nothing: all, if nobody gains or loses access. */
    SAME_ACCESS,
    ALL
  }

  public Result run(Backup backup, Consent consent, Function<RestorePlan, Review> reviewer) {
    var plan = plan(backup);
    var review = reviewer.apply(plan);
    var doubtful = credentials.doubtfulAmong(plan.after());
    var objections = plan.objections(review.forecast(), review.unknown());
    var planes = new ControlPlaneCredentials(hub, rules, plan);
    if (consent == Consent.NONE || (consent == Consent.SAME_ACCESS && !objections.isEmpty())) {
      doubtful.putAll(planes.beforeRestore());
      return new Result(objections, List.of(), 0, 0, doubtful);
    }
    var writer = new RestoreWriter(hub, plan, clock);
    var failures = writer.run();
    doubtful.putAll(failures.isEmpty() ? planes.afterRestore(clock) : planes.beforeRestore());
    return new Result(List.of(), failures, writer.written(), writer.relinked(), doubtful);
  }

  private RestorePlan plan(Backup backup) {
    var stored = read(backup);
    var restore = new Restore(rules, backup, stored);
    var saved =
        backup.objects().stream().collect(Collectors.toMap(FleetObject::ref, object -> object));
    var members = restore.membersToTry();
    var onHub = new CredentialTrials(credentials.ofMembers(members, stored), Map.of());
    var broken =
        members.stream()
            .filter(onHub::isBrokenOnHub)
            .flatMap(member -> Stream.ofNullable(saved.get(member.ref())))
            .toList();
    return restore.plan(new CredentialTrials(onHub.onHub(), credentials.ofMembers(broken, saved)));
  }

  /** What cannot be read may be newer than the backup, so then nothing is decided. */
  private Map<ObjectRef, FleetObject> read(Backup backup) {
    var fleet = backup.fleet();
    var stored = new HashMap<ObjectRef, FleetObject>();
    var refs = backup.objects().stream().map(FleetObject::ref).toList();
    var needed =
        refs.stream()
            .filter(ref -> ref.isIn(fleet))
            .map(ObjectRef::kind)
            .collect(Collectors.toSet());
    var unserved = new TreeSet<String>();
    try {
      var kinds = new HashSet<>(hub.ourKinds());
      kinds.addAll(needed);
      kinds.add(GroupKind.SECRET);
      for (var kind : kinds) {
        var objects = hub.list(kind, fleet);
        objects.orElse(List.of()).forEach(object -> stored.put(object.ref(), object));
        if (objects.isEmpty()) {
          unserved.add(kind.kind());
        }
      }
      for (var ref : refs) {
        if (!ref.isIn(fleet) && !ref.kind().equals(GroupKind.NAMESPACE)) {
          hub.find(ref).ifPresent(object -> stored.put(ref, object));
        }
      }
      Restore.namespacesOf(backup)
          .forEach(ref -> namespace(ref, backup).ifPresent(object -> stored.put(ref, object)));
    } catch (HubObjects.Failed e) {
      throw UserError.failed("cannot read the hub, so nothing was written: " + e.getMessage(), e);
    }
    if (!unserved.isEmpty()) {
      throw UserError.failed(
          "the hub does not serve %s, so nothing was written; install the CRDs first. \"fleetwarden manifests --crds\" prints ours, and with --controllers a platform's"
              .formatted(Words.few(unserved)));
    }
    return stored;
  }

  /** Whoever has rights within a namespace alone was given them by someone who made it. */
  private Optional<FleetObject> namespace(ObjectRef ref, Backup backup) {
    try {
      return hub.find(ref);
    } catch (HubObjects.Failed e) {
      if (!e.isForbidden()) {
        throw e;
      }
      return backup.objects().stream()
          .filter(object -> object.ref().equals(ref))
          .findFirst()
          .or(() -> Optional.of(FleetObject.namespace(ref.name())));
    }
  }
}
