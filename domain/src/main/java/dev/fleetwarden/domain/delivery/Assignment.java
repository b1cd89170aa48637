package dev.fleetwarden.domain.delivery;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One policy's orders for one member. */
public record Assignment(
    PolicyId policy,
    long generation,
    PolicyKind kind,
    Marks marks,
    boolean adopt,
    Mandate mandate) {

  /** For objects whose owner does not exist. */
  public static Assignment forOrphans(PolicyId missing, PolicyKind kind) {
    return new Assignment(missing, 0, kind, Marks.FLEETWARDEN, false, new Mandate.Keep());
  }

  /** The kinds that must be known before this can be planned. */
  public Set<ResourceKind> needs(Snapshot listedSoFar) {
    var kinds = new HashSet<>(kind.footprint(listedSoFar));
    mandate.spec().ifPresent(spec -> kinds.addAll(spec.reads()));
    return kinds;
  }

  public Ownership ownership(Roster roster) {
    return new Ownership(policy, marks, adopt, roster);
  }

  public Plan plan(Snapshot observed, Roster roster, Instant now) {
    var ownership = ownership(roster);
    return switch (mandate) {
      case Mandate.Deliver deliver -> deliver.policy().plan(ownership, observed, now);
      case Mandate.Wait wait ->
          wait.delivered().map(spec -> spec.plan(ownership, observed, now)).orElse(Plan.EMPTY);
      case Mandate.Hold hold ->
          isHeldIn(observed) ? hold.policy().planRemovals(ownership, observed, now) : Plan.EMPTY;
      case Mandate.Keep _ -> kind.expire(ownership, observed, now);
      case Mandate.Withdraw _ -> kind.withdraw(ownership, observed);
      case Mandate.Release _ -> release(ownership, observed, now);
    };
  }

  /** The generation goes first. A record would begin by comparing two whole policies. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Assignment that
        && generation == that.generation
        && adopt == that.adopt
        && policy.equals(that.policy)
        && kind.equals(that.kind)
        && marks.equals(that.marks)
        && mandate.equals(that.mandate);
  }

  @Override
  public int hashCode() {
    return Objects.hash(policy, generation);
  }

  /** Without our marks nobody would revoke what has run out already, so that goes instead. */
  private Plan release(Ownership ownership, Snapshot observed, Instant now) {
    var steps = new ArrayList<>(kind.expire(ownership, observed, now).steps());
    var expired = steps.stream().map(Step::key).collect(Collectors.toSet());
    var draft = new Draft(ownership, observed);
    objectsIn(observed).filter(object -> !expired.contains(object.key())).forEach(draft::release);
    steps.addAll(draft.build().steps());
    return new Plan(steps, List.of(), List.of(), Optional.empty());
  }

  /** Whether the member has any object of this policy. */
  public boolean isHeldIn(Snapshot observed) {
    return objectsIn(observed).findAny().isPresent();
  }

  private Stream<LiveObject> objectsIn(Snapshot observed) {
    return needs(observed).stream()
        .flatMap(each -> observed.objects(each).stream())
        .filter(object -> marks.belongsTo(object.metadata(), policy));
  }
}
