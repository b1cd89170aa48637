package dev.fleetwarden.cli.review.importing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.api.SelectorSpec;
import dev.fleetwarden.api.rbac.AggregationSpec;
import dev.fleetwarden.api.rbac.RBACCatalog;
import dev.fleetwarden.cli.review.output.RbacTrees;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.rbac.Binding;
import dev.fleetwarden.domain.rbac.CatalogBuilder;
import dev.fleetwarden.domain.rbac.Role;
import dev.fleetwarden.domain.rbac.Scope;
import dev.fleetwarden.kubeclient.resource.Json;
import java.util.ArrayList;
import java.util.List;

/** What a builder holds, as the RBACCatalogs that a person would write. */
final class CatalogDocuments {
  private CatalogDocuments() {}

  static List<ObjectNode> of(CatalogBuilder builder, String name, Target target) {
    var documents = new ArrayList<ObjectNode>();
    for (var catalog :
        builder.catalogs(role -> bytes(entry(role)), binding -> bytes(entry(binding)))) {
      var document = target.policy(RBACCatalog.class, Target.numbered(name, documents.size()));
      var spec = document.withObjectProperty("spec");
      catalog.roles().forEach(role -> spec.withArrayProperty("roles").add(entry(role)));
      spec.putArray("bindings")
          .addAll(catalog.bindings().stream().map(CatalogDocuments::entry).toList());
      documents.add(document);
    }
    return documents;
  }

  static int bytes(JsonNode entry) {
    return entry.toString().getBytes(UTF_8).length;
  }

  private static JsonNode entry(Role role) {
    var entry = placed(Json.object().put("name", role.name()), role.scope(), role.metadata());
    var content = role.content();
    return content.aggregated()
        ? entry.set(
            "aggregationRule", Json.MAPPER.valueToTree(AggregationSpec.of(content.aggregation())))
        : entry.set("rules", RbacTrees.rules(content.rules()));
  }

  private static JsonNode entry(Binding binding) {
    var entry =
        Json.object()
            .put("name", binding.name())
            .put(binding.role().namespaced() ? "role" : "clusterRole", binding.role().name());
    placed(entry, binding.scope(), binding.metadata());
    binding.rules().ifPresent(rules -> entry.set("rules", RbacTrees.rules(rules)));
    binding.window().expiresAt().ifPresent(end -> entry.put("expiresAt", end.toString()));
    entry.putArray("subjects").addAll(binding.subjects().stream().map(RbacTrees::subject).toList());
    return entry;
  }

  private static ObjectNode placed(ObjectNode entry, Scope scope, Metadata metadata) {
    switch (scope) {
      case Scope.Cluster _ -> entry.put("clusterWide", true);
      case Scope.Namespaces(var names, var selector) -> {
        names.forEach(name -> entry.withArrayProperty("namespaces").add(name));
        selector.ifPresent(
            some -> entry.set("namespaceSelector", Json.MAPPER.valueToTree(SelectorSpec.of(some))));
      }
    }
    return RbacTrees.withMetadata(entry, metadata);
  }
}
