package dev.fleetwarden.application.backup;

import dev.fleetwarden.application.review.DeadlineWaiter;
import dev.fleetwarden.domain.backup.BackupRules;
import dev.fleetwarden.domain.backup.CredentialState;
import dev.fleetwarden.domain.backup.FleetObject;
import dev.fleetwarden.domain.backup.ObjectRef;
import dev.fleetwarden.domain.backup.RestorePlan;
import dev.fleetwarden.domain.backup.RestoreStage;
import dev.fleetwarden.domain.review.Staging;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Learns from the operator which control planes' credentials are not known to work. */
final class ControlPlaneCredentials {
  private final HubObjects hub;
  private final BackupRules rules;
  private final RestorePlan plan;
  private final Map<ObjectRef, CredentialState> doubtful = new HashMap<>();

  ControlPlaneCredentials(HubObjects hub, BackupRules rules, RestorePlan plan) {
    this.hub = hub;
    this.rules = rules;
    this.plan = plan;
    note(plan.after().values());
  }

  /** While the plan is not carried out. What is refused now, its writes may be about to mend. */
  Map<ObjectRef, CredentialState> beforeRestore() {
    if (mayChangeAVerdict()) {
      doubtful.replaceAll((_, _) -> CredentialState.LEFT_TO_THE_OPERATOR);
    }
    return doubtful;
  }

  /** A refusal may be older than the restore, so only acceptance ends the wait early. */
  Map<ObjectRef, CredentialState> afterRestore(InstantSource clock) {
    try {
      if (mayChangeAVerdict()) {
        new DeadlineWaiter(clock, Staging.OPERATOR).await(this::areAllAccepted);
      }
    } catch (HubObjects.Failed e) {
      doubtful.replaceAll((_, _) -> CredentialState.unknown(String.valueOf(e.getMessage())));
    }
    return doubtful;
  }

  /** Our own kinds, a platform's aside, hold no credential of a control plane's. */
  private boolean mayChangeAVerdict() {
    return plan.writes().stream()
        .anyMatch(
            step -> step.stage() == RestoreStage.CONTROL_PLANES || !step.wanted().kind().isOurs());
  }

  private boolean areAllAccepted() {
    for (var kind : doubtful.keySet().stream().map(ObjectRef::kind).distinct().toList()) {
      note(hub.list(kind, plan.backup().fleet()).orElse(List.of()));
    }
    return doubtful.isEmpty();
  }

  private void note(Collection<FleetObject> objects) {
    for (var object : objects) {
      rules.platformCredentialsOf(object).ifPresent(state -> doubtful.put(object.ref(), state));
    }
    doubtful.values().removeIf(CredentialState.WORKS::equals);
  }
}
