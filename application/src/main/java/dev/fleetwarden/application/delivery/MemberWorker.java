package dev.fleetwarden.application.delivery;

import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.delivery.Assignment;
import dev.fleetwarden.domain.delivery.Listing;
import dev.fleetwarden.domain.delivery.Mandate;
import dev.fleetwarden.domain.delivery.ObjectKey;
import dev.fleetwarden.domain.delivery.PolicyId;
import dev.fleetwarden.domain.delivery.ResourceKind;
import dev.fleetwarden.domain.delivery.Snapshot;
import dev.fleetwarden.domain.fleet.MemberId;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one member to its assignments: observe, plan, write, and report what remains. */
final class MemberWorker {
  private final MemberId id;
  private final Desk desk = new Desk();
  private final FleetRegistry registry;
  private final InstantSource clock;
  private final DeliveryListener listener;
  private final Consumer<PolicyId> onReport;
  private volatile Set<ResourceKind> watching = Set.of();
  private volatile boolean writing;

  // Touched only from pass(), which never runs twice at once.
  private Map<PolicyId, Errand> errands = Map.of();
  private @Nullable MemberLink lastLink;
  private int lastOrphans = -1;

  MemberWorker(
      MemberId id,
      FleetRegistry registry,
      InstantSource clock,
      DeliveryListener listener,
      Consumer<PolicyId> onReport) {
    this.id = id;
    this.registry = registry;
    this.clock = clock;
    this.listener = listener;
    this.onReport = onReport;
  }

  Desk desk() {
    return desk;
  }

  boolean watches(ResourceKind kind) {
    return watching.contains(kind);
  }

  /** True from a pass that finds steps until one that finds none has filed its reports. */
  boolean isWriting() {
    return writing;
  }

  Next pass(Census census) {
    long edition = desk.edition();
    var link = registry.link(id).orElse(null);
    if (link == null || !link.equals(lastLink)) {
      errands = Map.of();
      lastLink = link;
    }
    if (link == null) {
      desk.forgetReports();
      writing = false;
      return Next.REST;
    }
    var assignments = new ArrayList<>(desk.assignments());
    var observed = observe(link, assignments, census);
    assignments.addAll(tendOrphans(observed, census, assignments));

    var now = clock.instant();
    var round = new Round(observed, census.roster(), now);
    var current = new HashMap<PolicyId, Errand>();
    for (var assignment : assignments) {
      var errand = errands.get(assignment.policy());
      errand =
          errand != null && errand.assignment().equals(assignment)
              ? errand
              : new Errand(assignment);
      current.put(assignment.policy(), errand);
      round.add(errand);
    }
    errands = current;
    if (!round.steps().isEmpty()) {
      writing = true;
    }
    for (var report : round.reports()) {
      if (desk.file(report)) {
        onReport.accept(report.assignment().policy());
      }
    }
    if (round.steps().isEmpty()) {
      writing = false;
      return Next.at(round.reviewAt(), now);
    }
    carryOut(
        round,
        link,
        () -> desk.edition() == edition && link.equals(registry.link(id).orElse(null)));
    return Next.after(Duration.ZERO);
  }

  private Snapshot observe(MemberLink link, List<Assignment> assignments, Census census) {
    var observed = link.observe(watching);
    while (true) {
      var needed = new HashSet<ResourceKind>();
      for (var assignment : assignments) {
        needed.addAll(assignment.needs(observed));
      }
      for (var kind : census.kinds()) {
        needed.addAll(kind.footprint(observed));
      }
      if (watching.containsAll(needed)) {
        return observed;
      }
      needed.addAll(watching);
      watching = Set.copyOf(needed);
      observed = link.observe(watching);
    }
  }

  /** Counts the orphans, and returns assignments under which their expiries still happen. */
  private List<Assignment> tendOrphans(
      Snapshot observed, Census census, List<Assignment> assigned) {
    var tending = new ArrayList<Assignment>();
    var counted = new HashSet<ObjectKey>();
    boolean complete = !census.kinds().isEmpty();
    for (var kind : census.kinds()) {
      for (var resource : kind.footprint(observed)) {
        complete &= !(observed.listing(resource) instanceof Listing.Pending);
        if (observed.listing(resource) instanceof Listing.Complete listing) {
          census
              .roster()
              .orphans(listing.objects().values(), id.fleet())
              .forEach(
                  (owner, objects) -> {
                    objects.forEach(object -> counted.add(object.key()));
                    if (owner.kind().equals(kind.name())
                        && assigned.stream().noneMatch(each -> each.policy().equals(owner))) {
                      tending.add(Assignment.forOrphans(owner, kind));
                    }
                  });
        }
      }
    }
    if (complete && counted.size() != lastOrphans) {
      lastOrphans = counted.size();
      listener.countedOrphans(id, lastOrphans);
    }
    return tending.stream().distinct().toList();
  }

  private void carryOut(Round round, MemberLink link, BooleanSupplier stillWanted) {
    round
        .writers()
        .forEach(
            errand -> {
              // If the member goes down in mid-run, no report will say that it has objects.
              if (errand.assignment().mandate() instanceof Mandate.Deliver) {
                desk.presumeHeld(errand.assignment().policy());
              }
            });
    try {
      new StepRunner(
              link,
              stillWanted,
              (step, result) -> {
                var errand = round.errandOf(step);
                errand.attempted(step, result.failure());
                listener.wrote(
                    new WriteRecord(
                        id, errand.assignment(), step, errand.trigger(), result.failure()));
              })
          .run(round.steps());
    } finally {
      var now = clock.instant();
      round.writers().forEach(errand -> errand.closeRun(now));
    }
  }
}
