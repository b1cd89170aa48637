package dev.fleetwarden.domain.rbac;

import dev.fleetwarden.domain.delivery.object.FleetwardenMarks;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.label.Labels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Roles and bindings from elsewhere, on their way into catalogs. Those that differ only in their
 * namespaces become one entry, and the order in which they come makes no difference.
 */
public final class CatalogBuilder {
  private static final Scope NOWHERE = Scope.of(List.of(), null);

  /** Each entry with no namespace, and the scopes in which it is wanted. */
  private final Map<Role, List<Scope>> roles = new HashMap<>();

  private final Map<Binding, List<Scope>> bindings = new HashMap<>();

  /** Why no entry makes the same object, though Kubernetes takes it. */
  public static Optional<String> objection(LiveObject object) {
    if (!(object.content() instanceof RoleContent role)) {
      return Optional.empty();
    }
    if (role.aggregation().contains(LabelSelector.EVERYTHING)) {
      return Optional.of("a catalog cannot state it: one of its clusterRoleSelectors is empty");
    }
    return !role.aggregated()
            && role.rules().stream().anyMatch(rule -> rule.resourceNames().contains(""))
        ? Optional.of("a catalog cannot state it: one of its resourceNames is empty")
        : Optional.empty();
  }

  /** Adds the entry that makes this role or binding, or throws {@link InvalidSpecException}. */
  public void add(LiveObject object) {
    var key = object.key();
    var scope =
        key.namespace().isEmpty() ? Scope.CLUSTER : Scope.of(List.of(key.namespace()), null);
    var metadata = authored(object.metadata());
    if (object.content() instanceof RoleContent content) {
      var stated =
          content.aggregated() ? new RoleContent(List.of(), content.aggregation()) : content;
      roles
          .computeIfAbsent(
              new Role(key.name(), unplaced(scope), stated, metadata), _ -> new ArrayList<>())
          .add(scope);
    } else {
      var content = BindingContent.inEffect(object);
      var window = Window.of(object.metadata());
      add(
          new Binding(
              key.name(),
              content.role(),
              Optional.empty(),
              content.subjects(),
              scope,
              window,
              metadata));
    }
  }

  public void add(Binding binding) {
    bindings
        .computeIfAbsent(placed(binding, unplaced(binding.scope())), _ -> new ArrayList<>())
        .add(binding.scope());
  }

  public List<Role> roles() {
    return entries(
        roles,
        (role, scope) -> new Role(role.name(), scope, role.content(), role.metadata()),
        Role::scope,
        Role::name);
  }

  public List<Binding> bindings() {
    return entries(bindings, CatalogBuilder::placed, Binding::scope, Binding::name);
  }

  /** The roles that are granted, and that neither an entry nor every cluster has. */
  public List<RoleRef> missingRoles() {
    var known =
        roles.keySet().stream().map(Role::ref).collect(Collectors.toCollection(HashSet::new));
    Stream.of("cluster-admin", "admin", "edit", "view")
        .map(RoleRef::clusterRole)
        .forEach(known::add);
    bindings.keySet().forEach(each -> each.inlineRole().map(Role::ref).ifPresent(known::add));
    return bindings().stream()
        .map(Binding::role)
        .filter(role -> !known.contains(role) && !role.name().startsWith("system:"))
        .distinct()
        .toList();
  }

  /**
   * One catalog, unless there is more than one may hold. The functions tell an entry's size in the
   * hub.
   */
  public List<RbacCatalog> catalogs(
      ToIntFunction<Role> roleBytes, ToIntFunction<Binding> bindingBytes) {
    var split = new CatalogSplit();
    roles().forEach(role -> split.add(role, roleBytes.applyAsInt(role)));
    bindings().forEach(binding -> split.add(binding, bindingBytes.applyAsInt(binding)));
    return split.catalogs();
  }

  public boolean isEmpty() {
    return roles.isEmpty() && bindings.isEmpty();
  }

  private static <T> List<T> entries(
      Map<T, List<Scope>> shapes,
      BiFunction<T, Scope, T> place,
      Function<T, Scope> scope,
      Function<T, String> name) {
    var entries = new ArrayList<T>();
    shapes.forEach(
        (shape, scopes) -> joined(scopes).forEach(each -> entries.add(place.apply(shape, each))));
    entries.sort(
        Comparator.comparing((T entry) -> scope.apply(entry) instanceof Scope.Namespaces)
            .thenComparing(name)
            .thenComparing(entry -> scope.apply(entry).toString()));
    return List.copyOf(entries);
  }

  /** An entry has one selector at most, so each further one needs another. */
  private static List<Scope> joined(List<Scope> scopes) {
    var names = new TreeSet<String>();
    var selectors = new TreeSet<>(Comparator.comparing(LabelSelector::toString));
    for (var scope : scopes) {
      if (!(scope instanceof Scope.Namespaces some) || some.equals(Scope.Namespaces.EVERY)) {
        return List.of(scope);
      }
      names.addAll(some.names());
      some.selector().ifPresent(selectors::add);
    }
    var joined = new ArrayList<Scope>();
    joined.add(Scope.of(List.copyOf(names), selectors.pollFirst()));
    selectors.forEach(selector -> joined.add(Scope.of(null, selector)));
    return joined;
  }

  private static Scope unplaced(Scope scope) {
    return scope instanceof Scope.Namespaces ? NOWHERE : scope;
  }

  private static Binding placed(Binding binding, Scope scope) {
    return new Binding(
        binding.name(),
        binding.role(),
        binding.rules(),
        binding.subjects(),
        scope,
        binding.window(),
        binding.metadata());
  }

  private static Metadata authored(Metadata live) {
    var labels = new HashMap<>(live.labels().entries());
    var annotations = new HashMap<>(live.annotations());
    labels.keySet().removeIf(FleetwardenMarks::reserves);
    annotations
        .keySet()
        .removeIf(key -> FleetwardenMarks.reserves(key) || key.equals(Metadata.LAST_APPLIED));
    return Metadata.of(new Labels(labels), annotations);
  }
}
