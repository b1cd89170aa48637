package dev.fleetwarden.cli.review;

import dev.fleetwarden.domain.delivery.Outcome;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.Words;
import dev.fleetwarden.domain.review.Forecast;
import dev.fleetwarden.domain.review.ObjectChange;
import java.util.List;
import java.util.stream.Collectors;

/**
 * All that {@code plan} has to say, in whichever format.
 *
 * @param verdicts how each policy would stand afterwards
 */
record PlanReport(
    Forecast forecast, List<Verdict> verdicts, List<String> cautions, boolean finished) {

  boolean isFine() {
    return verdicts.stream().allMatch(Verdict::isFine);
  }

  /** Those with a failure, a warning or a state that a reader would not expect. */
  List<Verdict> remarkable() {
    return verdicts.stream()
        .filter(
            each -> !each.readiness().hasReason(Outcome.Reason.SYNCED) || !each.details().isEmpty())
        .toList();
  }

  /** With its fleet only where there are several. */
  String nameOf(MemberId member) {
    boolean oneFleet =
        verdicts.stream().allMatch(each -> each.object().fleet().equals(member.fleet()));
    return (oneFleet ? "" : member.fleet() + "/") + member.name();
  }

  String heading(Forecast.Group<?> group) {
    return group.members().stream().map(this::nameOf).collect(Collectors.joining(", "));
  }

  String summary() {
    if (!forecast.hasChanges()) {
      return isFine() && finished ? "No changes." : "No changes can be made.";
    }
    var counts =
        forecast.members().stream()
            .flatMap(member -> member.changes().stream())
            .collect(Collectors.groupingBy(ObjectChange::verb, Collectors.counting()));
    return "Plan: %d to create, %d to update, %d to delete, on %s."
        .formatted(
            counts.getOrDefault(ObjectChange.Verb.CREATE, 0L),
            counts.getOrDefault(ObjectChange.Verb.UPDATE, 0L),
            counts.getOrDefault(ObjectChange.Verb.DELETE, 0L),
            Words.count(forecast.members().size(), "member"));
  }
}
