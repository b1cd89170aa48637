package dev.fleetwarden.domain.lock;

import dev.fleetwarden.domain.access.Entitlement;
import dev.fleetwarden.domain.access.Question;
import dev.fleetwarden.domain.admission.Family;
import dev.fleetwarden.domain.rbac.Rule;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a lock's admission policy never sees, and so cannot deny. */
final class AdmissionBlindSpots {
  private static final Question.Where CLUSTER = new Question.Where.ClusterWide();
  private static final String AUTHENTICATION = "authentication.k8s.io";

  private static final List<String> READS = List.of("get", "list", "watch");
  private static final List<String> WRITES =
      List.of("create", "update", "patch", "delete", "deletecollection");

  /** These are asked of the authorizer in the course of a write. */
  private static final Set<String> WITHIN_WRITES = Set.of("approve", "sign", "bind", "escalate");

  /** Admission sees these as connections, whichever verb opens them. */
  private static final Set<String> CONNECTIONS = Set.of("exec", "attach", "portforward", "proxy");

  /** Reviews are created, but store nothing and are exempt. */
  private static final Set<String> REVIEWS = Set.of(AUTHENTICATION, "authorization.k8s.io");

  private record Bypass(String words, List<Question> questions) {}

  private static final List<Bypass> BYPASSES =
      List.of(
          new Bypass(
              "change admission policies or webhooks",
              Stream.of("validating", "mutating")
                  .flatMap(
                      family ->
                          Stream.of(
                                  "admissionpolicies",
                                  "admissionpolicybindings",
                                  "webhookconfigurations")
                              .map(family::concat))
                  .flatMap(
                      resource ->
                          WRITES.stream().map(verb -> ask(verb, Family.GROUP, resource, CLUSTER)))
                  .toList()),
          new Bypass(
              "impersonate users",
              List.of(
                  ask("impersonate", "", "users", CLUSTER),
                  ask("impersonate:user-info", AUTHENTICATION, "users", CLUSTER),
                  ask("impersonate:arbitrary-node", AUTHENTICATION, "nodes", CLUSTER),
                  ask("impersonate:associated-node", AUTHENTICATION, "nodes", CLUSTER))),
          new Bypass(
              "impersonate service accounts",
              List.of(
                  ask("impersonate", "", "serviceaccounts", new Question.Where.Anywhere()),
                  ask(
                      "impersonate:serviceaccount",
                      AUTHENTICATION,
                      "serviceaccounts",
                      new Question.Where.Anywhere()))),
          // A kubelet asks the authorizer alone, and runs commands for either verb.
          new Bypass(
              "run commands through a kubelet",
              List.of(
                  ask("get", "", "nodes/proxy", CLUSTER),
                  ask("create", "", "nodes/proxy", CLUSTER))));

  private AdmissionBlindSpots() {}

  /** How this lets its holder get round a lock, as a verb phrase, if it does. */
  static Optional<String> bypassThrough(Entitlement held) {
    return BYPASSES.stream()
        .filter(bypass -> bypass.questions().stream().anyMatch(question -> allows(held, question)))
        .map(Bypass::words)
        .findFirst();
  }

  static boolean letsRead(Entitlement held) {
    return held.rules().stream()
        .filter(rule -> rule.nonResourceUrls().isEmpty())
        .flatMap(rule -> unseenPartOf(rule).stream())
        .anyMatch(
            rule ->
                rule.verbs().stream().anyMatch(verb -> READS.contains(verb) || verb.equals("*")));
  }

  static boolean letsReadSecrets(Entitlement held) {
    return READS.stream()
        .anyMatch(verb -> allows(held, ask(verb, "", "secrets", new Question.Where.Anywhere())));
  }

  /** What is left of a rule to somebody who is locked, and has no way round. */
  static Optional<Rule> unseenPartOf(Rule rule) {
    if (!rule.nonResourceUrls().isEmpty() || REVIEWS.containsAll(rule.apiGroups())) {
      return Optional.of(rule);
    }
    var verbs =
        rule.verbs().contains("*")
            ? READS
            : rule.verbs().stream().filter(verb -> !isWrite(verb)).toList();
    var resources = rule.resources().stream().filter(each -> !isConnection(each)).toList();
    return verbs.isEmpty() || resources.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Rule(verbs, rule.apiGroups(), resources, rule.resourceNames(), List.of()));
  }

  static boolean sees(Question question) {
    return question instanceof Question.OnResource asked
        && !REVIEWS.contains(asked.group())
        && (isWrite(asked.verb()) || isConnection(asked.resource()));
  }

  private static boolean isWrite(String verb) {
    return WRITES.contains(verb) || WITHIN_WRITES.contains(verb);
  }

  private static boolean isConnection(String resource) {
    int slash = resource.indexOf('/');
    return slash > 0 && CONNECTIONS.contains(resource.substring(slash + 1));
  }

  private static boolean allows(Entitlement held, Question question) {
    return question.concerns(held.namespace())
        && held.rules().stream().anyMatch(question::isAllowedBy);
  }

  private static Question ask(String verb, String group, String resource, Question.Where where) {
    return new Question.OnResource(verb, group, resource, Optional.empty(), where);
  }
}
