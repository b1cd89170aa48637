package dev.fleetwarden.domain.delivery;

import dev.fleetwarden.domain.fleet.Failure;
import java.util.List;
import java.util.Optional;

/**
 * How an assignment stands on its member, once all that could be done was done.
 *
 * @param holds whether the member has objects of the policy; empty if it could not be read
 */
public record Report(
    Assignment assignment, Optional<Boolean> holds, List<Finding> findings, List<String> warnings) {
  public Report {
    findings = List.copyOf(findings);
    warnings = List.copyOf(warnings);
  }

  public static Report unreadable(Assignment assignment, Failure cause) {
    return new Report(assignment, Optional.empty(), List.of(Finding.ofMember(cause)), List.of());
  }
}
