package dev.fleetwarden.application.review;

import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.review.HubObject;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Documents that a real hub takes too. */
public final class HubFiles {
  private HubFiles() {}

  public static HubObject catalog(FleetName fleet, Map<String, String> selector) {
    return file(
        new PolicyId("RBACCatalog", fleet, "team"),
        HubObject.Category.POLICY,
        Map.of(),
        Map.of("clusterSelector", Map.of("matchLabels", selector)));
  }

  public static HubObject member(FleetName fleet, Map<String, String> labels) {
    return file(
        new PolicyId("MemberCluster", fleet, "one"),
        HubObject.Category.MEMBER,
        labels,
        Map.of("kubeconfigSecretRef", Map.of("name", "one")));
  }

  static HubObject file(
      PolicyId id, HubObject.Category category, Map<String, String> labels, Map<String, ?> spec) {
    var metadata = Map.of("name", id.name(), "namespace", id.fleet(), "labels", labels);
    return new HubObject(
        id,
        category,
        mapping(
            Map.of(
                "apiVersion",
                "fleetwarden.dev/v1",
                "kind",
                id.kind(),
                "metadata",
                metadata,
                "spec",
                spec)));
  }

  static Tree.Mapping mapping(Map<String, ?> fields) {
    return (Tree.Mapping) tree(fields);
  }

  /** From maps, lists, texts, flags and whole numbers. */
  static Tree tree(Object value) {
    return switch (value) {
      case Tree tree -> tree;
      case Map<?, ?> map ->
          new Tree.Mapping(
              map.entrySet().stream()
                  .collect(
                      Collectors.toMap(
                          each -> (String) each.getKey(), each -> tree(each.getValue()))));
      case List<?> list -> new Tree.Sequence(list.stream().map(each -> tree(each)).toList());
      case Boolean flag -> new Tree.Flag(flag);
      case Number number -> new Tree.Decimal(BigDecimal.valueOf(number.longValue()));
      default -> new Tree.Text(value.toString());
    };
  }
}
