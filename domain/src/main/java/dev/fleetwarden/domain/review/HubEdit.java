package dev.fleetwarden.domain.review;

import dev.fleetwarden.domain.delivery.object.Tree;
import java.util.HashMap;
import java.util.Optional;

/** A file's object, what the hub had of that name, and what it has or would have afterwards. */
public record HubEdit(HubObject file, Optional<HubObject> before, HubObject after) {
  /** In kubectl's words. */
  public String outcome() {
    return before
        .map(old -> old.statesTheSameAs(after) ? "unchanged" : "configured")
        .orElse("created");
  }

  boolean changesAStoredSpec() {
    return before.filter(old -> !old.spec().equals(after.spec())).isPresent();
  }

  /** Whether a selector may judge a member otherwise. A new control plane has no member yet. */
  boolean relabels() {
    var changed = before.map(old -> !old.labels().equals(after.labels()));
    return switch (file.category()) {
      case MEMBER -> changed.orElse(true);
      case CONTROL_PLANE -> changed.orElse(false);
      case POLICY, OTHER -> false;
    };
  }

  /** For a control plane that gets other labels, the name of its MemberCluster. */
  public Optional<HubObject> memberToRelabel() {
    return file.category() == HubObject.Category.CONTROL_PLANE && relabels()
        ? Optional.of(after.member())
        : Optional.empty();
  }

  /** What the operator will make of that member. Empty if it has done so, or it is another's. */
  public Optional<HubEdit> pendingOn(HubObject member) {
    var labels = new HashMap<>(member.labels().fields());
    before.ifPresent(old -> labels.keySet().removeAll(old.labels().fields().keySet()));
    labels.putAll(after.labels().fields());
    var relabelled = member.withLabels(new Tree.Mapping(labels));
    return member.ownerOfKind(file.id().kind()).equals(Optional.of(file.id().name()))
            && !relabelled.statesTheSameAs(member)
        ? Optional.of(new HubEdit(relabelled, Optional.of(member), relabelled))
        : Optional.empty();
  }

  Tree.Mapping storedFields() {
    return before.map(HubObject::fields).orElse(Tree.Mapping.EMPTY);
  }
}
