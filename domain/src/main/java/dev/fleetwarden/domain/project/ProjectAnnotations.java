package dev.fleetwarden.domain.project;

import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.object.Write;
import dev.fleetwarden.domain.delivery.ownership.Ownership;
import dev.fleetwarden.domain.delivery.plan.Finding;
import dev.fleetwarden.domain.delivery.plan.Plan;
import dev.fleetwarden.domain.delivery.plan.Step;
import dev.fleetwarden.domain.delivery.plan.StepPhase;
import dev.fleetwarden.domain.delivery.policy.Policy;
import dev.fleetwarden.domain.delivery.policy.PolicyKind;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.text.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * A policy with the stored ledger: all that it takes to annotate one member's namespaces.
 *
 * @param shortage why a name that the ledger lacks will not have a block in a moment
 */
public record ProjectAnnotations(ProjectPolicy policy, IdLedger ledger, Optional<Failure> shortage)
    implements Policy {
  /** It owns no object, so there is nothing to withdraw: files on volumes carry these IDs. */
  public static final PolicyKind KIND = new Kind();

  /** The policy before its fleet's ledger is known. */
  public static ProjectAnnotations of(ProjectPolicy policy) {
    return new ProjectAnnotations(policy, IdLedger.UNKNOWN, Optional.empty());
  }

  @Override
  public Set<ResourceKind> reads() {
    return Set.of(ResourceKind.NAMESPACE);
  }

  @Override
  public Plan plan(Ownership ownership, Snapshot observed, Instant now) {
    var steps = new ArrayList<Step>();
    var findings = new ArrayList<Finding>();
    var outsiders = new TreeSet<String>();
    for (var namespace : observed.objects(ResourceKind.NAMESPACE)) {
      if (!policy.covers(namespace)) {
        continue;
      }
      var name = namespace.key().name();
      var block = ledger.blockOf(name);
      var annotated = namespace.metadata().annotation(Block.UID_RANGE);
      var clash = annotated.flatMap(text -> clash(name, text));
      if (clash.isPresent()) {
        findings.add(
            Finding.of(
                namespace.key(), new Failure.Terminal(Failure.Reason.CONFLICT, clash.get())));
      } else if (block.isPresent()) {
        annotate(namespace, block.get()).ifPresent(steps::add);
      } else if (annotated.isEmpty()) {
        shortage.ifPresent(cause -> findings.add(Finding.of(namespace.key(), cause)));
      } else if (annotated.flatMap(IdSpan::parse).filter(this::isForeign).isPresent()) {
        outsiders.add(name);
      }
    }
    findings.sort(Comparator.comparing(finding -> finding.object().orElseThrow()));
    var warnings =
        outsiders.isEmpty()
            ? List.<String>of()
            : List.of("IDs that are no block of the pool are kept in " + Words.few(outsiders));
    return new Plan(steps, findings, warnings, List.of(), Optional.empty());
  }

  @Override
  public Plan planRemovals(Ownership ownership, Snapshot observed, Instant now) {
    return Plan.EMPTY;
  }

  private boolean isForeign(IdSpan span) {
    return policy.pool().blockOf(span).isEmpty();
  }

  private Optional<String> clash(String name, String annotated) {
    var parsed = IdSpan.parse(annotated);
    if (parsed.isEmpty()) {
      return Optional.of("its annotation " + Block.UID_RANGE + " is not a range of IDs");
    }
    var span = parsed.get();
    var own = ledger.blockOf(name).map(Block::uids);
    if (own.equals(parsed)) {
      return Optional.empty();
    }
    return ledger
        .rivalOf(name, span)
        .map(other -> "which overlap those of the namespace " + other)
        .or(() -> own.map(ids -> "but the fleet gives its name " + ids))
        .or(() -> ledger.otherReservation(name, span).map(ids -> "but on another member " + ids))
        .map(why -> "it has the IDs " + span + ", " + why);
  }

  private static Optional<Step> annotate(LiveObject namespace, Block block) {
    var completed = block.complete(namespace.metadata());
    return completed.equals(namespace.metadata())
        ? Optional.empty()
        : Optional.of(
            new Step(
                StepPhase.BIND,
                new Write.Update(namespace, completed, namespace.content()),
                Set.of(),
                "allocated " + block.uids()));
  }

  private record Kind() implements PolicyKind {
    @Override
    public String name() {
      return "ProjectPolicy";
    }

    @Override
    public Set<ResourceKind> footprint(Snapshot listedSoFar) {
      return Set.of();
    }

    @Override
    public Plan withdraw(Ownership ownership, Snapshot observed, Instant now) {
      return Plan.EMPTY;
    }

    @Override
    public Plan expire(Ownership ownership, Snapshot observed, Instant now) {
      return Plan.EMPTY;
    }
  }
}
