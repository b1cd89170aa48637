package dev.fleetwarden.domain.lock;

import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.ownership.LockedUsers;
import dev.fleetwarden.domain.delivery.ownership.Ownership;
import dev.fleetwarden.domain.delivery.placement.DesiredState;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.delivery.plan.Plan;
import dev.fleetwarden.domain.delivery.plan.PlanBuilder;
import dev.fleetwarden.domain.delivery.policy.Policy;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.digest.Digests;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.rbac.BindingContent;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.domain.validation.Violations;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one user out of a fleet. The engine leaves them out of the fleet's other policies; this one
 * gives each member a record of the lock, and an admission policy that denies the user's writes.
 */
public final class AccessLock implements Policy {
  public static final String NAME = "AccessLock";
  public static final int MAX_USER = 512;
  public static final int MAX_REASON = 1000;

  /** The hub's CRD states these two as well. */
  public static final String SERVICE_ACCOUNT = "system:serviceaccount:[a-z0-9-]+:[a-z0-9.-]+";

  public static final String HUB_IDENTITY =
      "fleetwarden:[^:]+:.+|system:serviceaccount:(kube-system:fleetwarden-|fleetwarden-system:).+";

  static final String REASON = "fleetwarden.dev/lock-reason";
  static final String WHY = "locked out";

  private static final int NAME_STEM = 40;

  private final String user;
  private final String reason;
  private final String stem;

  /** They are the same for every member, so they are made once. */
  private volatile @Nullable LockObjects objects;

  /**
   * @param user as members know them
   * @param reason empty if none was given
   */
  public AccessLock(String user, String reason) {
    var violations = new Violations();
    objectionTo(user).ifPresent(why -> violations.add("user", why));
    violations.require(
        reason.length() <= MAX_REASON, "reason", "is longer than " + MAX_REASON + " characters");
    violations.throwIfAny();
    this.user = user;
    this.reason = reason;
    stem = LockObjects.stemOf(user);
  }

  public String user() {
    return user;
  }

  public String reason() {
    return reason;
  }

  /** The lock that a member's record tells of, unless no lock could have left it. */
  public static Optional<AccessLock> recordedIn(LiveObject record) {
    var reason = record.metadata().annotation(REASON).orElse("");
    return Violations.ifValid(() -> new AccessLock(LockedUsers.userOf(record), reason));
  }

  /** A name for this lock that people can read, and that is none of these. */
  public String nameBeside(Set<String> taken) {
    var plain = user.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    var stem = plain.substring(Math.max(0, plain.length() - NAME_STEM));
    var first = (stem + "-" + Digests.of(user).substring(0, 6)).replaceAll("^-+|(?<=-)-", "");
    var name = first;
    for (int n = 2; taken.contains(name); n++) {
      name = first + "-" + n;
    }
    return name;
  }

  /** An operator that was locked out of its own hub could not even unlock itself. */
  public boolean reachesAccountsOf(String namespace) {
    return user.startsWith("system:serviceaccount:" + namespace + ":");
  }

  public Intent asIntent(PolicyId id) {
    return LockKind.intent(id, new DesiredState.Active(this));
  }

  @Override
  public Optional<String> lockedUser() {
    return Optional.of(user);
  }

  @Override
  public Optional<Set<String>> objectsNaming(String other) {
    return Optional.of(Set.of());
  }

  @Override
  public Set<ResourceKind> reads() {
    return Set.of(RbacKinds.CLUSTER_ROLE_BINDING, RbacKinds.ROLE_BINDING, OwnIdentity.KIND);
  }

  @Override
  public boolean concerns(LiveObject object, Snapshot observed) {
    return RbacKinds.BINDINGS.contains(object.key().kind())
        ? BindingContent.names(object, user)
        : object.key().kind().equals(OwnIdentity.KIND) || object.key().name().startsWith(stem);
  }

  @Override
  public Plan plan(Ownership ownership, Snapshot observed, Instant now) {
    var builder = new PlanBuilder(ownership, observed);
    var objects = objectsOf(ownership.owner());
    if (OwnIdentity.is(user, observed)) {
      builder.fail(
          objects.record(),
          Failure.Reason.REJECTED,
          "the hub itself reaches this member as that user; give it a credential of its own, with fleetwarden join");
      return builder.build();
    }
    objects.deliver(builder, observed);
    var fleet = ownership.owner().fleet();
    for (var binding : NamingBinding.allOf(user, observed)) {
      var owner = binding.ownerIn(fleet).orElse(null);
      if (owner != null && ownership.knownPolicies().completeKinds().contains(owner.kind())) {
        builder.fail(
            binding.key(), Failure.Reason.CONFLICT, owner + " has not taken the user out of it");
      } else if (owner != null) {
        // With no hub, its owner may be in none of the files.
        binding.removeUser(builder);
      }
    }
    for (var record : ownership.owned(observed, LockedUsers.RECORDS)) {
      if (LockedUsers.isRecord(record) && !LockedUsers.userOf(record).equals(user)) {
        builder.warn(
            "an earlier lock of this name still holds for \"%s\", and ends with this one"
                .formatted(LockedUsers.userOf(record)));
      }
    }
    return builder.build();
  }

  @Override
  public List<ObjectKey> remainingIn(FleetName fleet, Snapshot observed) {
    return NamingBinding.allOf(user, observed).stream()
        .filter(binding -> binding.ownerIn(fleet).isEmpty())
        .map(NamingBinding::key)
        .toList();
  }

  /** A lock selects every member, so none awaits its withdrawal. */
  @Override
  public Plan planRemovals(Ownership ownership, Snapshot observed, Instant now) {
    return Plan.EMPTY;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AccessLock that && user.equals(that.user) && reason.equals(that.reason);
  }

  @Override
  public int hashCode() {
    return user.hashCode();
  }

  @Override
  public String toString() {
    return "the lock of " + user;
  }

  private LockObjects objectsOf(PolicyId id) {
    var made = objects;
    if (made == null || !made.areOf(id)) {
      made = new LockObjects(id, this);
      objects = made;
    }
    return made;
  }

  private static Optional<String> objectionTo(String user) {
    if (user.isBlank()) {
      return Optional.of("is required");
    }
    if (user.length() > MAX_USER) {
      return Optional.of("is longer than " + MAX_USER + " characters");
    }
    if (!user.equals(user.strip()) || !user.equals(Words.printable(user))) {
      return Optional.of("has a control character, or a space at one end");
    }
    if (user.startsWith("system:") && !user.matches(SERVICE_ACCOUNT)) {
      return Optional.of(
          "is one of Kubernetes' own users; of those, only system:serviceaccount:NAMESPACE:NAME can be locked");
    }
    return user.matches(HUB_IDENTITY)
        ? Optional.of("is one of Fleetwarden's own identities, which cannot be locked")
        : Optional.empty();
  }
}
