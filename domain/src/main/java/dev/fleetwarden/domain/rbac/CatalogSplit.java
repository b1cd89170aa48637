package dev.fleetwarden.domain.rbac;

import dev.fleetwarden.domain.delivery.ObjectKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Deals entries out to as many catalogs as they need. No two of those define one Role. */
final class CatalogSplit {
  /** A hub stores 1.5 MiB at most, with the status. */
  private static final int LARGEST = 1 << 20;

  private final List<RbacCatalog> full = new ArrayList<>();
  private final List<Binding> filling = new ArrayList<>();
  private final Set<ObjectKey> definedEarlier = new HashSet<>();
  private long size;

  private CatalogSplit() {}

  static List<RbacCatalog> of(List<Binding> entries, ToIntFunction<Binding> bytes) {
    var split = new CatalogSplit();
    entries.forEach(entry -> split.add(entry, bytes.applyAsInt(entry)));
    split.close();
    return List.copyOf(split.full);
  }

  private void add(Binding entry, int bytes) {
    int parts = parts(entry).size();
    if (filling.size() + parts > RbacCatalog.MAX_BINDINGS
        || (!filling.isEmpty() && size + (long) parts * bytes > LARGEST)) {
      close();
    }
    for (var part : parts(entry)) {
      filling.add(part);
      size += bytes;
    }
  }

  /** The entry, without its rules in those namespaces where an earlier catalog gives them. */
  private List<Binding> parts(Binding entry) {
    var namespaces =
        placesOfItsRole(entry)
            .collect(
                Collectors.partitioningBy(
                    each -> definedEarlier.contains(entry.role().keyFrom(each))));
    var taken = namespaces.getOrDefault(true, List.of());
    var free = namespaces.getOrDefault(false, List.of());
    if (taken.isEmpty()) {
      return List.of(entry);
    }
    var borrowing = in(taken, entry, Optional.empty());
    return free.isEmpty() ? List.of(borrowing) : List.of(borrowing, in(free, entry, entry.rules()));
  }

  private void close() {
    filling.forEach(
        entry -> placesOfItsRole(entry).map(entry.role()::keyFrom).forEach(definedEarlier::add));
    full.add(new RbacCatalog(filling));
    filling.clear();
    size = 0;
  }

  /** The namespaces in which the entry defines a Role. */
  private static Stream<String> placesOfItsRole(Binding entry) {
    return entry.role().namespaced()
            && entry.rules().isPresent()
            && entry.scope() instanceof Scope.Namespaces namespaces
        ? namespaces.names().stream()
        : Stream.empty();
  }

  private static Binding in(List<String> namespaces, Binding entry, Optional<List<Rule>> rules) {
    return new Binding(
        entry.name(),
        entry.role(),
        rules,
        entry.subjects(),
        Scope.of(namespaces, null),
        entry.window());
  }
}
