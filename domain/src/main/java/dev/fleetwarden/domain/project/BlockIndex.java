package dev.fleetwarden.domain.project;

import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Who holds which IDs, among spans that do not overlap. */
final class BlockIndex {
  private final NavigableMap<Long, Holding> byFirstId = new TreeMap<>();

  private record Holding(String name, IdSpan span) {}

  /** Refuses a span that overlaps one already here. */
  boolean add(String name, IdSpan span) {
    var nearest = byFirstId.floorEntry(span.last());
    if (nearest != null && nearest.getValue().span().overlaps(span)) {
      return false;
    }
    byFirstId.put(span.first(), new Holding(name, span));
    return true;
  }

  Stream<String> holders(IdSpan span) {
    // Not the view's own stream, which would count its entries first.
    return Stream.iterate(
            byFirstId.floorEntry(span.last()),
            entry -> entry != null && entry.getValue().span().overlaps(span),
            entry -> byFirstId.lowerEntry(entry.getKey()))
        .map(entry -> entry.getValue().name());
  }
}
