package dev.fleetwarden.domain.access;

import dev.fleetwarden.domain.rbac.Rule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Arithmetic on rules, by way of the single permissions that they are made of. */
final class Permissions {
  private Permissions() {}

  /** What {@code rules} allow and {@code held} do not, in few rules. */
  static List<Rule> subtract(List<Rule> rules, List<Rule> held) {
    if (held.isEmpty()) {
      return rules;
    }
    var verbsByTarget = new LinkedHashMap<Rule, Set<String>>();
    for (var rule : rules) {
      if (held.stream().noneMatch(other -> other.covers(rule))) {
        for (var target : targets(rule)) {
          for (var verb : rule.verbs()) {
            var single = withVerbs(target, List.of(verb));
            if (held.stream().noneMatch(other -> other.covers(single))) {
              verbsByTarget.computeIfAbsent(target, _ -> new LinkedHashSet<>()).add(verb);
            }
          }
        }
      }
    }
    var merged = new LinkedHashMap<Rule, Rule>();
    verbsByTarget.forEach(
        (target, verbs) -> {
          var rule = withVerbs(target, List.copyOf(verbs));
          var likeness =
              new Rule(rule.verbs(), rule.apiGroups(), List.of(), rule.resourceNames(), List.of());
          merged.merge(likeness, rule, Permissions::join);
        });
    return List.copyOf(merged.values());
  }

  /** One verbless rule for each thing that the rule reaches. */
  private static List<Rule> targets(Rule rule) {
    var targets = new ArrayList<Rule>();
    for (var url : rule.nonResourceUrls()) {
      targets.add(new Rule(List.of(), List.of(), List.of(), List.of(), List.of(url)));
    }
    var names =
        rule.resourceNames().isEmpty()
            ? List.of(List.<String>of())
            : rule.resourceNames().stream().map(List::of).toList();
    for (var group : rule.apiGroups()) {
      for (var resource : rule.resources()) {
        for (var name : names) {
          targets.add(new Rule(List.of(), List.of(group), List.of(resource), name, List.of()));
        }
      }
    }
    return targets;
  }

  private static Rule withVerbs(Rule target, List<String> verbs) {
    return new Rule(
        verbs,
        target.apiGroups(),
        target.resources(),
        target.resourceNames(),
        target.nonResourceUrls());
  }

  private static Rule join(Rule one, Rule other) {
    return new Rule(
        one.verbs(),
        one.apiGroups(),
        Stream.concat(one.resources().stream(), other.resources().stream()).toList(),
        one.resourceNames(),
        Stream.concat(one.nonResourceUrls().stream(), other.nonResourceUrls().stream()).toList());
  }
}
