package dev.fleetwarden.domain.rbac;

import dev.fleetwarden.domain.delivery.ObjectKey;
import dev.fleetwarden.domain.delivery.ResourceKind;
import dev.fleetwarden.domain.delivery.Snapshot;
import dev.fleetwarden.domain.fleet.InvalidSpecException;
import dev.fleetwarden.domain.fleet.LabelSelector;
import dev.fleetwarden.domain.fleet.Names;
import dev.fleetwarden.domain.fleet.Violations;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a binding grants its role. */
public sealed interface Scope {
  Scope CLUSTER = new Cluster();

  /** Cluster-wide only if neither field was given at all. */
  static Scope of(@Nullable List<String> namespaces, @Nullable LabelSelector selector) {
    if (namespaces == null && selector == null) {
      return CLUSTER;
    }
    if (namespaces != null && namespaces.isEmpty()) {
      throw new InvalidSpecException(
          "namespaces", "must not be empty; leave it out to bind cluster-wide");
    }
    return new Namespaces(
        namespaces == null ? List.of() : namespaces, Optional.ofNullable(selector));
  }

  record Cluster() implements Scope {}

  /** The namespaces named, and those that the selector matches. */
  record Namespaces(List<String> names, Optional<LabelSelector> selector) implements Scope {
    public Namespaces {
      names = names.stream().distinct().toList();
      var violations = new Violations();
      violations.require(
          !names.isEmpty() || selector.isPresent(), "namespaces", "must not be empty");
      for (var name : names) {
        violations.require(
            Names.isDnsLabel(name), "namespaces", "\"" + name + "\" is not a namespace name");
      }
      violations.throwIfAny();
    }

    /** Those that exist on the member and can still take new objects. */
    List<String> in(Snapshot observed) {
      var named =
          names.stream()
              .flatMap(name -> observed.find(ObjectKey.of(ResourceKind.NAMESPACE, name)).stream());
      var matched =
          selector.stream()
              .flatMap(
                  each ->
                      observed.objects(ResourceKind.NAMESPACE).stream()
                          .filter(namespace -> each.matches(namespace.metadata().labels())));
      return Stream.concat(named, matched)
          .filter(namespace -> !namespace.metadata().terminating())
          .map(namespace -> namespace.key().name())
          .distinct()
          .sorted()
          .toList();
    }

    /**
     * Whether the two must share a namespace. Different selectors can only be judged on a member.
     */
    boolean overlaps(Namespaces other) {
      return isEverywhere()
          || other.isEverywhere()
          || (selector.isPresent() && selector.equals(other.selector))
          || !Collections.disjoint(names, other.names);
    }

    private boolean isEverywhere() {
      return selector.filter(LabelSelector.EVERYTHING::equals).isPresent();
    }
  }
}
