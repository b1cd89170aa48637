package dev.fleetwarden.cli.review;

import dev.fleetwarden.cli.Table;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.access.AccessChange;
import dev.fleetwarden.domain.access.Entitlement;
import dev.fleetwarden.domain.rbac.Rule;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Access, in a table's cells. */
final class AccessWords {
  private AccessWords() {}

  static String where(Entitlement entitlement) {
    return entitlement.namespace().isEmpty() ? "*" : entitlement.namespace();
  }

  static String verbs(Rule rule) {
    return String.join(",", rule.verbs());
  }

  /** Such as {@code pods,deployments.apps/scale}, as kubectl writes them. */
  static String resources(Rule rule) {
    var resources =
        rule.apiGroups().stream()
            .flatMap(
                group -> rule.resources().stream().map(resource -> qualified(resource, group)));
    return Stream.concat(resources, rule.nonResourceUrls().stream())
        .collect(Collectors.joining(","));
  }

  private static String qualified(String resource, String group) {
    int slash = resource.contains("/") ? resource.indexOf('/') : resource.length();
    return resource.substring(0, slash)
        + (group.isEmpty() ? "" : "." + group)
        + resource.substring(slash);
  }

  /** A row for each rule that someone gains or loses. */
  static Table changes(AccessChange change) {
    var table = new Table("ACCESS", "SUBJECT", "NAMESPACE", "VERBS", "RESOURCES", "ROLE");
    change
        .lost()
        .forEach(
            entitlement -> add(table, new Table.Cell("loses", Terminal.Style.BAD), entitlement));
    change
        .gained()
        .forEach(
            entitlement -> add(table, new Table.Cell("gains", Terminal.Style.GOOD), entitlement));
    return table;
  }

  private static void add(Table table, Table.Cell direction, Entitlement entitlement) {
    for (var rule : entitlement.rules()) {
      var names =
          rule.resourceNames().isEmpty() ? "" : " named " + String.join(",", rule.resourceNames());
      table.row(
          direction,
          entitlement.subject(),
          where(entitlement),
          verbs(rule),
          resources(rule) + names,
          entitlement.role());
    }
  }

  static String names(List<String> names) {
    return names.isEmpty() ? "*" : String.join(",", names);
  }
}
