package dev.fleetwarden.domain.request;

import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.rbac.Binding;
import dev.fleetwarden.domain.rbac.RoleRef;
import dev.fleetwarden.domain.rbac.Scope;
import dev.fleetwarden.domain.rbac.Subject;
import dev.fleetwarden.domain.rbac.Window;
import dev.fleetwarden.domain.request.RequestStep.Action;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.domain.validation.Violations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One person's request for one role, and all that has happened to it. Each method that changes it
 * returns the request as it then is, or throws {@link RequestRefused}. What has been done already
 * changes nothing, so a person may safely ask twice.
 *
 * @param requester with those of their provider's groups that the policy names
 * @param genuine false unless this hub wrote it, as it is, into this very object. Anything else is
 *     history, whatever its steps say
 */
public record AccessRequest(
    RequestId id,
    String policy,
    Person requester,
    Instant requestedAt,
    RequestTerms terms,
    List<RequestStep> steps,
    boolean genuine) {
  public static final Duration ANSWER_WITHIN = Duration.ofHours(1);
  static final Duration KEPT_FOR = Duration.ofDays(90);
  public static final String NOT_GENUINE =
      "it came back from a backup, or was written or changed by hand";

  /** A request is stored in two writes, and has no step between them. */
  private static final Duration STORED_WITHIN = Duration.ofSeconds(10);

  public AccessRequest {
    requestedAt = requestedAt.truncatedTo(ChronoUnit.SECONDS);
    steps = List.copyOf(steps);
  }

  /** A new request under the context's policy. One that needs no approval is active at once. */
  public static AccessRequest ask(
      RequestId id, Person requester, RequestTerms terms, RequestContext context) {
    var policy = context.policy().orElseThrow();
    var now = context.now();
    var recorded = policy.asRecorded(requester);
    var asked = new RequestStep(Action.REQUESTED, Optional.of(recorded), now, "");
    var request = new AccessRequest(id, policy.name(), recorded, now, terms, List.of(asked), true);
    var objection = request.objection(context);
    if (objection.isPresent()) {
      throw RequestRefused.notAllowed(objection.get());
    }
    return request.activatedIfApproved(policy, now);
  }

  /** As it was last recorded. {@link #review} says what it is now. */
  public RequestState state() {
    return steps.isEmpty() ? RequestState.PENDING : steps.getLast().action().leaves();
  }

  /** Whether it awaits an answer or grants access, as far as it and the clock can tell. */
  public boolean isOpenAt(Instant now) {
    return genuine && state().isOpen() && now.isBefore(dueAt());
  }

  public boolean isActiveAt(Instant now) {
    return state() == RequestState.ACTIVE && isOpenAt(now);
  }

  /** Whether the replica that is making it may yet finish. */
  public boolean isBeingStoredAt(Instant now) {
    return steps.isEmpty() && Duration.between(requestedAt, now).abs().compareTo(STORED_WITHIN) < 0;
  }

  /** The approvals that count, oldest first. */
  public List<RequestStep> approvals() {
    var given = new LinkedHashMap<String, RequestStep>();
    for (var step : steps) {
      if (step.action() == Action.APPROVED && step.by().isPresent()) {
        given.put(step.by().get().name(), step);
      } else if (step.action() == Action.APPROVAL_DROPPED) {
        step.by().map(Person::name).ifPresent(given::remove);
      }
    }
    return List.copyOf(given.values());
  }

  public List<String> approvers() {
    return approvals().stream().flatMap(step -> step.by().stream()).map(Person::name).toList();
  }

  /** Time runs from the last approval. */
  public Optional<Instant> expiresAt() {
    return steps.stream()
        .filter(step -> step.action() == Action.ACTIVATED)
        .findFirst()
        .map(step -> step.at().plus(terms.duration()));
  }

  /** When the clock next bears on it: it lapses, it expires, or it is no longer kept. */
  public Instant dueAt() {
    if (steps.isEmpty()) {
      return requestedAt.plus(STORED_WITHIN);
    }
    return state().isOpen()
        ? expiresAt().orElse(requestedAt.plus(ANSWER_WITHIN))
        : steps.getLast().at().plus(KEPT_FOR);
  }

  /** The request as the clock, its policy, its member and its people now leave it. */
  public AccessRequest review(RequestContext context) {
    var now = context.now();
    if (!state().isOpen()) {
      return this;
    }
    if (!genuine) {
      // So that a restore does not renew the 90 days.
      var latest = requestedAt.plus(ANSWER_WITHIN).plus(terms.duration());
      return with(
          RequestStep.ofHub(Action.REVOKED, now.isBefore(latest) ? now : latest, NOT_GENUINE));
    }
    boolean active = state() == RequestState.ACTIVE;
    if (!now.isBefore(dueAt())) {
      return with(RequestStep.ofHub(active ? Action.EXPIRED : Action.LAPSED, dueAt(), ""));
    }
    var objection = objection(context).or(() -> active ? shortfall(context) : Optional.empty());
    if (objection.isPresent()) {
      return with(RequestStep.ofHub(Action.REVOKED, now, objection.get()));
    }
    var next = this;
    for (var approval : active ? List.<RequestStep>of() : approvals()) {
      var why = whyVoid(approval, context);
      if (why.isPresent()) {
        next = next.with(new RequestStep(Action.APPROVAL_DROPPED, approval.by(), now, why.get()));
      }
    }
    return next;
  }

  public AccessRequest approve(Person approver, String note, RequestContext context) {
    var current = review(context);
    var rules = answerableBy(approver, context);
    boolean again = current.approvers().stream().anyMatch(approver.name()::equalsIgnoreCase);
    if (again && current.state() == RequestState.ACTIVE) {
      return current;
    }
    current.requirePending();
    var approved = again ? current : current.with(by(approver, Action.APPROVED, note, context));
    return approved.activatedIfApproved(rules, context.now());
  }

  /** One denial ends it, whatever approvals it has. */
  public AccessRequest deny(Person approver, String note, RequestContext context) {
    var current = review(context);
    answerableBy(approver, context);
    if (current.state() == RequestState.DENIED) {
      return current;
    }
    current.requirePending();
    return current.with(by(approver, Action.DENIED, note, context));
  }

  /** Ends it early. Whoever may see it may do that. */
  public AccessRequest revoke(Person person, String note, RequestContext context) {
    if (!isVisibleTo(person, context)) {
      throw RequestRefused.notAllowed("Only its requester and its approvers may revoke " + id);
    }
    var current = review(context);
    return current.state().isOpen()
        ? current.with(by(person, Action.REVOKED, note, context))
        : current;
  }

  /** To its requester, and to its policy's approvers. */
  public boolean isVisibleTo(Person person, RequestContext context) {
    if (requester.name().equals(person.name())) {
      return true;
    }
    return !context.people().isLocked(person.name())
        && context
            .policy()
            .map(rules -> rules.isApprover(context.people().current(person, Instant.MIN)))
            .orElseGet(() -> approvers().contains(person.name()));
  }

  /** Whether an approval or a denial by this person would count. */
  public boolean awaits(Person person, RequestContext context) {
    return review(context).state() == RequestState.PENDING
        && objectionToAnswerer(person, context).isEmpty();
  }

  /** The binding that an active request is. */
  public Binding binding(Optional<AccessPolicy> rules) {
    var scope =
        terms
            .namespace()
            .map(
                name ->
                    rules
                        .map(known -> known.scopeOf(name))
                        .orElseGet(() -> Scope.of(List.of(name), null)))
            .orElse(Scope.CLUSTER);
    return new Binding(
        "fleetwarden-request-" + id.name(),
        RoleRef.clusterRole(terms.role()),
        Optional.empty(),
        List.of(Subject.user(requester.name())),
        scope,
        new Window(Optional.empty(), Optional.of(expiresAt().orElseThrow())));
  }

  public MemberId member() {
    return new MemberId(id.fleet(), terms.member());
  }

  private Optional<String> objection(RequestContext context) {
    if (context.people().isLocked(requester.name())) {
      return Optional.of(requester.name() + " is locked out of the fleet");
    }
    var target = context.target().orElse(null);
    var rules = context.policy().orElse(null);
    if (target == null) {
      return Optional.of(member() + " is no member of the fleet");
    }
    if (rules == null) {
      return context.policyOnHold()
          ? Optional.empty()
          : Optional.of("the policy " + policy + " is gone");
    }
    return rules
        .objectionTo(terms, target)
        .or(
            () ->
                rules.offersTo(context.people().current(requester, requestedAt))
                    ? Optional.empty()
                    : Optional.of(requester.name() + " is no requester of the policy " + policy));
  }

  /** Why the approvals that made it active would not do so today. */
  private Optional<String> shortfall(RequestContext context) {
    var voided = approvals().stream().flatMap(each -> whyVoid(each, context).stream()).toList();
    int needed = context.policy().map(AccessPolicy::approvals).orElse(approvals().size());
    if (approvals().size() - voided.size() >= needed) {
      return Optional.empty();
    }
    return Optional.of(
        voided.isEmpty()
            ? "the policy " + policy + " now needs " + Words.count(needed, "approval")
            : voided.getFirst());
  }

  private Optional<String> whyVoid(RequestStep approval, RequestContext context) {
    var approver = approval.by().orElseThrow();
    if (context.people().isLocked(approver.name())) {
      return Optional.of("its approver " + approver.name() + " is locked out of the fleet");
    }
    return context
        .policy()
        .filter(rules -> !rules.isApprover(context.people().current(approver, approval.at())))
        .map(_ -> approver.name() + " is no longer an approver of the policy " + policy);
  }

  private AccessPolicy answerableBy(Person person, RequestContext context) {
    var objection = objectionToAnswerer(person, context);
    if (objection.isPresent()) {
      throw RequestRefused.notAllowed(objection.get());
    }
    return context.policy().orElseThrow();
  }

  private Optional<String> objectionToAnswerer(Person person, RequestContext context) {
    // Some directories sign in Ann and ann as one person.
    if (person.name().equalsIgnoreCase(requester.name())) {
      return Optional.of("Nobody answers their own request; to take it back, revoke it");
    }
    if (context.people().isLocked(person.name())) {
      return Optional.of("You are locked out of the fleet " + id.fleet());
    }
    if (context.policy().isEmpty()) {
      return Optional.of(
          "The policy "
              + policy
              + (context.policyOnHold() ? " is invalid or being changed" : " is gone"));
    }
    return context.policy().get().isApprover(context.people().current(person, Instant.MIN))
        ? Optional.empty()
        : Optional.of("You are no approver of the policy " + policy);
  }

  private void requirePending() {
    if (state() != RequestState.PENDING) {
      var note = state().isOpen() ? "" : steps.getLast().note();
      throw new RequestRefused(
          RequestRefused.Ground.CONFLICT,
          "%s is %s already%s".formatted(id.name(), state(), note.isEmpty() ? "" : ": " + note));
    }
  }

  private AccessRequest activatedIfApproved(AccessPolicy rules, Instant now) {
    return approvals().size() < rules.approvals()
        ? this
        : with(RequestStep.ofHub(Action.ACTIVATED, now, ""));
  }

  private static RequestStep by(Person person, Action action, String note, RequestContext context) {
    var violations = new Violations();
    RequestTerms.checkReason(note, violations);
    violations.throwIfAny();
    var recorded =
        context
            .policy()
            .map(rules -> rules.asRecorded(person))
            .orElseGet(() -> new Person(person.name(), Set.of()));
    return new RequestStep(action, Optional.of(recorded), context.now(), note.strip());
  }

  private AccessRequest with(RequestStep step) {
    var more = Stream.concat(steps.stream(), Stream.of(step)).toList();
    return new AccessRequest(id, policy, requester, requestedAt, terms, more, genuine);
  }
}
