package dev.fleetwarden.domain.admission;

import dev.fleetwarden.domain.delivery.Draft;
import dev.fleetwarden.domain.delivery.LiveObject;
import dev.fleetwarden.domain.delivery.ObjectKey;
import dev.fleetwarden.domain.delivery.Snapshot;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Warns of what is delivered as written, and yet will not do what its author meant. */
final class Diagnosis {
  private final Draft draft;
  private final Snapshot member;
  private final Map<ObjectKey, AdmissionObject> wanted;

  /** The member is given as the plan will leave it. */
  Diagnosis(Draft draft, Snapshot member, Map<ObjectKey, AdmissionObject> wanted) {
    this.draft = draft;
    this.member = member;
    this.wanted = wanted;
  }

  void run() {
    var support = new Support(member);
    var used = EnumSet.noneOf(Family.class);
    for (var document : wanted.values()) {
      var family = Family.of(document.key().kind()).filter(each -> support.lack(each).isEmpty());
      if (family.isPresent()) {
        used.add(family.get());
        if (document.isBinding()) {
          checkReferences(document);
        } else {
          member.find(document.key()).ifPresent(this::relayTypeChecks);
        }
      }
    }
    for (var family : used) {
      if (support.isInDoubt(family)) {
        draft.warn(
            "cannot tell whether the feature gate %s is on: the member's credential may not get /metrics"
                .formatted(family.gate()));
      }
    }
  }

  private void checkReferences(AdmissionObject binding) {
    var named = References.policyOf(binding.key(), binding.fields());
    var policy =
        Optional.ofNullable(wanted.get(named))
            .map(AdmissionObject::fields)
            .or(() -> member.find(named).map(References::fields));
    if (policy.isEmpty()) {
      draft.warn(binding.key() + ": its policy " + named.name() + " is missing");
      return;
    }
    ParameterReference.of(binding.fields(), policy.get())
        .filter(reference -> member.knows(Set.of(reference.kind())))
        .filter(reference -> reference.foundIn(member).findAny().isEmpty())
        .ifPresent(
            reference ->
                draft.warn(
                    binding.key() + ": its parameter " + reference.describe() + " is missing"));
  }

  private void relayTypeChecks(LiveObject policy) {
    var fields = References.fields(policy);
    for (var warning : fields.itemsAt("status", "typeChecking", "expressionWarnings")) {
      // The server repeats itself for each kind that the policy matches, and quotes the source.
      var first = warning.textAt("warning").orElse("").lines().findFirst().orElse("");
      draft.warn(
          "%s: %s: %s".formatted(policy.key(), warning.textAt("fieldRef").orElse(""), first));
    }
  }
}
