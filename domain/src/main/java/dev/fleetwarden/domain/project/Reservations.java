package dev.fleetwarden.domain.project;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Which of the IDs that are no block, but that members have annotated, overlap each other. */
final class Reservations {
  private final Map<Holding, String> rivals = new HashMap<>();

  private record Holding(String name, IdSpan span) {}

  Reservations(Map<String, IdLedger.Entry> entries) {
    var inOrder = new ArrayList<Holding>();
    entries.forEach(
        (name, entry) -> entry.reserved().forEach(span -> inOrder.add(new Holding(name, span))));
    inOrder.sort(
        Comparator.comparingLong((Holding each) -> each.span().first())
            .thenComparing(Holding::name));
    Holding furthest = null;
    for (var holding : inOrder) {
      if (furthest != null
          && furthest.span().overlaps(holding.span())
          && !furthest.name().equals(holding.name())) {
        rivals.put(holding, furthest.name());
        rivals.putIfAbsent(furthest, holding.name());
      }
      if (furthest == null || holding.span().last() > furthest.span().last()) {
        furthest = holding;
      }
    }
  }

  Optional<String> rivalOf(String name, IdSpan span) {
    return Optional.ofNullable(rivals.get(new Holding(name, span)));
  }
}
