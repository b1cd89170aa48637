package dev.fleetwarden.domain.rbac;

import dev.fleetwarden.domain.delivery.LiveObject;
import dev.fleetwarden.domain.delivery.ObjectKey;
import dev.fleetwarden.domain.delivery.ResourceKind;
import dev.fleetwarden.domain.delivery.Snapshot;
import dev.fleetwarden.domain.fleet.InvalidSpecException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A cluster's hand-made roles and bindings, as catalog entries that grant exactly what it does.
 *
 * @param leftOut every other role and binding, and why
 */
public record HandMadeRbac(List<Binding> bindings, SortedMap<ObjectKey, String> leftOut) {
  public static final Set<ResourceKind> KINDS =
      Stream.concat(RbacKinds.ALL.stream(), Stream.of(ResourceKind.NAMESPACE))
          .collect(Collectors.toUnmodifiableSet());

  public HandMadeRbac {
    bindings = List.copyOf(bindings);
    leftOut = Collections.unmodifiableSortedMap(new TreeMap<>(leftOut));
  }

  public static HandMadeRbac in(Snapshot cluster) {
    var survey = new Survey(cluster);
    RbacKinds.BINDINGS.stream()
        .flatMap(kind -> cluster.objects(kind).stream())
        .sorted(Comparator.comparing(LiveObject::key))
        .forEach(survey::consider);
    for (var kind : RbacKinds.ROLES) {
      for (var role : cluster.objects(kind)) {
        if (!survey.defined.contains(role.key())) {
          survey.leftOut.put(
              role.key(), Keepers.objection(role).orElse("no imported binding uses it"));
        }
      }
    }
    return new HandMadeRbac(survey.entries(), survey.leftOut);
  }

  /**
   * One catalog, unless there is more than one may hold.
   *
   * @param bytes how large an entry is in the hub
   */
  public List<RbacCatalog> catalogs(ToIntFunction<Binding> bytes) {
    return CatalogSplit.of(bindings, bytes);
  }

  /** A binding apart from its namespace, so that copies in many namespaces become one entry. */
  private record Shape(
      String name,
      boolean namespaced,
      RoleRef role,
      Optional<List<Rule>> rules,
      List<Subject> subjects) {
    Binding in(List<String> namespaces, Optional<List<Rule>> stated) {
      var scope = namespaced ? Scope.of(namespaces, null) : Scope.CLUSTER;
      return new Binding(name, role, stated, subjects, scope, Window.ALWAYS);
    }
  }

  private static final class Survey {
    final Snapshot cluster;
    final Map<Shape, List<String>> namespacesByShape = new LinkedHashMap<>();
    final Set<ObjectKey> defined = new HashSet<>();
    final SortedMap<ObjectKey, String> leftOut = new TreeMap<>();

    Survey(Snapshot cluster) {
      this.cluster = cluster;
    }

    void consider(LiveObject binding) {
      try {
        Keepers.objection(binding)
            .or(() -> futility(binding))
            .ifPresentOrElse(reason -> leftOut.put(binding.key(), reason), () -> take(binding));
      } catch (InvalidSpecException e) {
        leftOut.put(binding.key(), "a catalog cannot state it: " + e.getMessage());
      }
    }

    List<Binding> entries() {
      var stated = new HashSet<RoleRef>();
      var entries = new ArrayList<Binding>();
      namespacesByShape.forEach(
          (shape, namespaces) -> {
            boolean first = shape.role().namespaced() || stated.add(shape.role());
            entries.add(shape.in(namespaces, first ? shape.rules() : Optional.empty()));
          });
      return entries;
    }

    private Optional<String> futility(LiveObject binding) {
      var namespace = binding.key().namespace();
      var content = BindingContent.of(binding);
      if (content.subjects().isEmpty()) {
        return Optional.of("it has no subject");
      }
      if (cluster.find(content.role().keyFrom(namespace)).isEmpty()) {
        return Optional.of("its role does not exist");
      }
      return cluster
          .find(ObjectKey.of(ResourceKind.NAMESPACE, namespace))
          .filter(home -> home.metadata().terminating())
          .map(_ -> "its namespace is being deleted");
    }

    private void take(LiveObject binding) {
      var namespace = binding.key().namespace();
      var content = BindingContent.inEffect(binding);
      var role = cluster.find(content.role().keyFrom(namespace)).orElseThrow();
      var rules =
          Optional.of(RoleContent.of(role).rules()).filter(_ -> Keepers.objection(role).isEmpty());
      var shape =
          new Shape(
              binding.key().name(),
              !namespace.isEmpty(),
              content.role(),
              rules,
              content.subjects());
      // Throws here, where one binding can be left out, if the catalog's rules refuse it.
      var entry = shape.in(List.of(namespace), rules);
      entry.rules().ifPresent(_ -> defined.add(role.key()));
      namespacesByShape.computeIfAbsent(shape, _ -> new ArrayList<>()).add(namespace);
    }
  }
}
