package dev.fleetwarden.domain.lock;

import dev.fleetwarden.domain.admission.AdmissionObject;
import dev.fleetwarden.domain.admission.Family;
import dev.fleetwarden.domain.admission.ManifestComparison;
import dev.fleetwarden.domain.admission.bundle.Cel;
import dev.fleetwarden.domain.admission.bundle.PolicyBuilder;
import dev.fleetwarden.domain.delivery.object.Content;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.Manifest;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.ownership.LockedUsers;
import dev.fleetwarden.domain.delivery.plan.PlanBuilder;
import dev.fleetwarden.domain.delivery.plan.StepPhase;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.digest.Digests;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.rbac.RoleContent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The three objects that a lock has on each member, all of one name. */
final class LockObjects {
  static final ResourceKind POLICIES = Family.VALIDATING.policies();
  static final ResourceKind BINDINGS = Family.VALIDATING.bindings();
  static final Set<ResourceKind> ADMISSION = Set.of(POLICIES, BINDINGS);

  private static final String PREFIX = "fleetwarden-lock-";

  private final PolicyId id;
  private final AccessLock lock;
  private final String name;
  private final List<AdmissionObject> denial;

  LockObjects(PolicyId id, AccessLock lock) {
    this.id = id;
    this.lock = lock;
    // With the user in it, a lock that reuses a name cannot overwrite another user's.
    name = stemOf(lock.user()) + Digests.of(id.toString());
    denial =
        new PolicyBuilder(Family.VALIDATING, name)
            .on(List.of("*"), "*/*", "*/*")
            .onlyIf(
                "locked",
                Cel.code(
                    "has(request.userInfo.username) && request.userInfo.username == $1",
                    Cel.string(lock.user())))
            .require(Cel.code("false"), "this user is locked out of the fleet " + id.fleet())
            .build();
  }

  /** How the name of each object begins that a lock of this user may want. */
  static String stemOf(String user) {
    return PREFIX + Digests.of(user) + "-";
  }

  boolean areOf(PolicyId other) {
    return id.equals(other);
  }

  ObjectKey record() {
    return ObjectKey.of(LockedUsers.RECORDS, name);
  }

  /** All leave at once, and as revocations, so that they wait for nothing. */
  void deliver(PlanBuilder builder, Snapshot member) {
    var notes = Map.of(LockedUsers.MARK, lock.user(), AccessLock.REASON, lock.reason());
    put(builder, member, record(), notes, RoleContent.allowing(List.of()));
    var lack = lackOfAdmission(member);
    if (lack.isPresent()) {
      builder.fail(
          ObjectKey.of(POLICIES, name),
          lack.get().reason(),
          "the user's writes are not denied here: " + lack.get().message());
      return;
    }
    denial.forEach(each -> put(builder, member, each.key(), Map.of(), new Manifest(each.fields())));
  }

  /** Whether the member has the admission policy and its binding, as the lock makes them. */
  boolean deny(Snapshot member) {
    return lackOfAdmission(member).isEmpty()
        && denial.stream()
            .allMatch(
                wanted ->
                    member
                        .find(wanted.key())
                        .filter(live -> says(live, new Manifest(wanted.fields()), member))
                        .isPresent());
  }

  static Optional<Failure> lackOfAdmission(Snapshot member) {
    return ADMISSION.stream().allMatch(kind -> member.listing(kind) instanceof Listing.Complete)
        ? Optional.empty()
        : member
            .obstacle(ADMISSION)
            .or(
                () ->
                    Optional.of(
                        new Failure.Terminal(
                            Failure.Reason.UNSUPPORTED,
                            "the member serves no version of " + POLICIES)));
  }

  private static void put(
      PlanBuilder builder,
      Snapshot member,
      ObjectKey key,
      Map<String, String> annotations,
      Content content) {
    if (!builder.claim(key)) {
      return;
    }
    var live = member.find(key).orElse(null);
    var metadata = live == null ? Metadata.NONE : live.metadata();
    for (var each : annotations.entrySet()) {
      metadata = metadata.withAnnotation(each.getKey(), each.getValue());
    }
    if (live == null) {
      builder.create(StepPhase.REVOKE, key, metadata, content, Set.of());
    } else {
      var kept = says(live, content, member) ? live.content() : content;
      builder.update(StepPhase.REVOKE, live, metadata, kept, Set.of());
    }
  }

  private static boolean says(LiveObject live, Content content, Snapshot member) {
    return new ManifestComparison(member).says(live, content);
  }
}
