package dev.fleetwarden.domain.project;

import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.Requester;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.ownership.Ownership;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.rbac.Subject;
import dev.fleetwarden.domain.request.AccessPolicy;
import dev.fleetwarden.domain.request.RequestRefused;
import dev.fleetwarden.domain.validation.Names;
import dev.fleetwarden.domain.validation.Violations;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A ProjectPolicy's self-service: who may make projects on its members, and how many.
 *
 * @param message for those who are refused; it may be empty
 */
public record ProjectOffer(
    PolicyId id,
    ProjectPolicy policy,
    List<Subject> requesters,
    int maxProjects,
    Optional<String> template,
    String message,
    boolean suspended) {
  public static final int DEFAULT_MAX_PROJECTS = 1;
  public static final int MOST_PROJECTS = 1000;

  /** The hub takes no edit that empties a selector, as a policy that was made anew may need. */
  private static final LabelSelector EVERY_MEMBER =
      new LabelSelector(
          Set.of(
              new LabelSelector.Requirement(
                  Member.NAME_LABEL, LabelSelector.Operator.EXISTS, Set.of())));

  public ProjectOffer {
    var violations = new Violations();
    requesters = List.copyOf(AccessPolicy.people("requesters", requesters, violations));
    violations.require(
        maxProjects >= 0 && maxProjects <= MOST_PROJECTS,
        "maxProjects",
        "must be 0 to " + MOST_PROJECTS);
    violations.require(
        template.map(Names::isDnsSubdomain).orElse(true),
        "template",
        "is not the name of a ProjectTemplate");
    violations.throwIfAny();
  }

  public boolean isFor(Person person) {
    return !suspended && Requester.isAmong(person, requesters);
  }

  public boolean selects(Member member) {
    return member.id().fleet().equals(id.fleet()) && policy.options().selects(member);
  }

  /** The selector that a project of this offer is to get now. Its own is empty if it is invalid. */
  public Optional<LabelSelector> selectorFor(Optional<LabelSelector> own) {
    return Optional.of(editedSelector()).filter(_ -> !suspended && isAheadOf(own));
  }

  /** Such a project is held, since its own selector may name labels that members have just lost. */
  public boolean isAheadOf(Optional<LabelSelector> own) {
    return own.filter(it -> it.equals(policy.options().selector()) || it.equals(editedSelector()))
        .isEmpty();
  }

  private LabelSelector editedSelector() {
    var selector = policy.options().selector();
    return selector.equals(LabelSelector.EVERYTHING) ? EVERY_MEMBER : selector;
  }

  /** The refusal, with what the policy has to say to whoever gets one. */
  public RequestRefused explaining(RequestRefused refusal) {
    return message.isBlank()
        ? refusal
        : new RequestRefused(refusal.ground(), refusal.getMessage() + ". " + message.strip());
  }

  /** Whether a member has all that the requester's first pod needs of us. */
  public boolean isUsable(PolicyId project, Snapshot member) {
    var binding = new ObjectKey(RbacKinds.ROLE_BINDING, project.name(), TemplateRbac.ADMIN);
    return member.find(binding).filter(Ownership.of(project)::owns).isPresent()
        && member
            .find(ObjectKey.of(ResourceKind.NAMESPACE, project.name()))
            .filter(
                namespace ->
                    !policy.covers(namespace)
                        || namespace.metadata().annotation(Block.UID_RANGE).isPresent())
            .isPresent();
  }
}
