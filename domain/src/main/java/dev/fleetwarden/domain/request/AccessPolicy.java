package dev.fleetwarden.domain.request;

import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.Requester;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.lifecycle.Suspension;
import dev.fleetwarden.domain.rbac.Scope;
import dev.fleetwarden.domain.rbac.Subject;
import dev.fleetwarden.domain.status.Readiness;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.domain.time.GoDuration;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.domain.validation.Names;
import dev.fleetwarden.domain.validation.Violations;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a fleet offers on request: to whom, where, for how long, and who must agree.
 *
 * @param approvals 0 is break-glass
 * @param notifySecret the Secret whose key {@code url} is told of each step
 */
public record AccessPolicy(
    FleetName fleet,
    String name,
    LabelSelector members,
    List<Subject> requesters,
    List<Subject> approvers,
    int approvals,
    List<String> roles,
    Scope scope,
    Duration maxDuration,
    Optional<String> notifySecret,
    Suspension suspension) {
  public static final String KIND = "AccessPolicy";
  public static final int DEFAULT_APPROVALS = 1;
  public static final int MOST_APPROVALS = 10;

  private static final Subject EVERYONE = Subject.group("system:authenticated");

  public AccessPolicy {
    var violations = new Violations();
    requesters = people("requesters", requesters, violations);
    approvers = people("approvers", approvers, violations);
    roles = violations.each("clusterRoles", roles, AccessPolicy::role).stream().distinct().toList();
    violations.require(
        approvals >= 0 && approvals <= MOST_APPROVALS,
        "approvals",
        "must be from 0 to " + MOST_APPROVALS);
    violations.require(
        approvals <= approvers.size()
            || approvers.stream().anyMatch(each -> each.kind() == Subject.Kind.GROUP),
        "approvers",
        "must name enough people to give %s; for break-glass, write approvals: 0"
            .formatted(Words.count(approvals, "approval")));
    violations.require(
        maxDuration.compareTo(Duration.ofSeconds(1)) >= 0, "maxDuration", "must be at least 1s");
    violations.require(
        notifySecret.map(Names::isDnsSubdomain).orElse(true),
        "notifySecretRef.name",
        "must be a Secret's name");
    violations.throwIfAny();
  }

  public PolicyId id() {
    return new PolicyId(KIND, fleet, name);
  }

  public boolean suspended() {
    return suspension != Suspension.NONE;
  }

  public boolean offersTo(Person person) {
    return !suspended() && Requester.isAmong(person, requesters);
  }

  public boolean isApprover(Person person) {
    return Requester.isAmong(person, approvers);
  }

  public boolean namesGroup(String group) {
    return requesters.contains(Subject.group(group)) || approvers.contains(Subject.group(group));
  }

  public boolean selects(Member member) {
    return member.id().fleet().equals(fleet) && members.matches(member.labels());
  }

  /** The namespaces of the member that can be asked for, as far as they are known. */
  public List<String> namespacesOn(RequestTarget target) {
    var named = scope instanceof Scope.Namespaces some ? some.names() : List.<String>of();
    return Stream.concat(named.stream(), target.namespaces())
        .distinct()
        .filter(namespace -> objectionTo(namespace, target).isEmpty())
        .sorted()
        .toList();
  }

  /** Whether only the member can tell if the namespace is offered. */
  public boolean restsOnLabels(String namespace) {
    return scope instanceof Scope.Namespaces some && !some.names().contains(namespace);
  }

  /** Why the terms are beyond this policy, if they are known to be. */
  public Optional<String> objectionTo(RequestTerms terms, RequestTarget target) {
    if (suspended()) {
      return Optional.of("the policy " + name + " is suspended");
    }
    if (!selects(target.member())) {
      return lacks("the member " + terms.member());
    }
    if (!roles.contains(terms.role())) {
      return lacks("the role " + terms.role());
    }
    if (terms.duration().compareTo(maxDuration) > 0) {
      return lacks("more than " + GoDuration.format(maxDuration));
    }
    if (terms.namespace().isPresent()) {
      return objectionTo(terms.namespace().get(), target);
    }
    return scope instanceof Scope.Cluster ? Optional.empty() : lacks("the whole cluster");
  }

  /** In the words of a refusal. */
  public String offer(Collection<MemberName> on) {
    var where =
        switch (scope) {
          case Scope.Cluster _ -> "cluster-wide or in any namespace";
          case Scope.Namespaces(var names, var selector) ->
              Stream.concat(
                      names.isEmpty() ? Stream.empty() : Stream.of(Words.few(names)),
                      selector.stream().map(each -> "namespaces with " + each))
                  .collect(Collectors.joining(" or ", "in ", ""));
        };
    return "%s %s on %s for up to %s (policy %s)"
        .formatted(
            Words.few(roles),
            where,
            Words.few(on.stream().map(member -> new MemberId(fleet, member)).toList()),
            GoDuration.format(maxDuration),
            name);
  }

  /** Whether it lists no role or no place, as a template with nothing to fill in leaves it. */
  public boolean offersNothing() {
    return roles.isEmpty() || scope.equals(new Scope.Namespaces(List.of(), Optional.empty()));
  }

  public Readiness readiness(int selected) {
    if (suspended()) {
      return Readiness.idle(Reason.SUSPENDED, "Nothing is offered while it is suspended");
    }
    return selected == 0
        ? Readiness.ready(Reason.NO_MEMBERS, "The clusterSelector matches no member")
        : Readiness.ready(Reason.ACTIVE, "Offered on " + Words.count(selected, "member"));
  }

  /** The reasons of a policy's Ready condition. */
  public enum Reason {
    ACTIVE,
    NO_MEMBERS,
    INVALID,
    SUSPENDED
  }

  /**
   * Where the binding goes. It repeats the selector, so that a member which was away while its
   * namespace lost the label never gets it.
   */
  Scope scopeOf(String namespace) {
    if (scope instanceof Scope.Namespaces(_, var selector)
        && selector.isPresent()
        && restsOnLabels(namespace)) {
      var both = new HashSet<>(selector.get().requirements());
      both.addAll(LabelSelector.matching(Scope.NAME_LABEL, namespace).requirements());
      return Scope.of(null, new LabelSelector(both));
    }
    return Scope.of(List.of(namespace), null);
  }

  /** A record keeps only the groups that matter, since others can read it. */
  Person asRecorded(Person person) {
    return new Person(
        person.name(),
        person.groups().stream().filter(this::namesGroup).collect(Collectors.toSet()));
  }

  private Optional<String> objectionTo(String namespace, RequestTarget target) {
    var labels = target.labelsOf(namespace);
    boolean known = target.observed().isPresent();
    if (scope instanceof Scope.Namespaces(_, var selector) && restsOnLabels(namespace)) {
      boolean selected =
          selector.isPresent()
              && !target.isProtected(namespace)
              && labels.map(selector.get()::matches).orElse(!known);
      return selected ? Optional.empty() : lacks("the namespace " + namespace);
    }
    return known && labels.isEmpty()
        ? Optional.of(target.member().id() + " has no namespace " + namespace)
        : Optional.empty();
  }

  private Optional<String> lacks(String what) {
    return Optional.of("the policy " + name + " does not offer " + what);
  }

  public static List<Subject> people(String field, List<Subject> given, Violations violations) {
    return violations.each(field, given, AccessPolicy::person).stream().distinct().toList();
  }

  private static Subject person(Subject subject) {
    if (subject.kind() == Subject.Kind.SERVICE_ACCOUNT) {
      throw new InvalidSpecException("kind", "must be User or Group");
    }
    if (!subject.equals(EVERYONE) && !Person.isAssertable(subject.name())) {
      throw new InvalidSpecException("name", "nobody can sign in as \"" + subject.name() + "\"");
    }
    return subject;
  }

  private static String role(String name) {
    if (!Names.isPathSegment(name) || name.equals("*")) {
      throw new InvalidSpecException("", "\"" + name + "\" is not a ClusterRole's name");
    }
    return name;
  }
}
