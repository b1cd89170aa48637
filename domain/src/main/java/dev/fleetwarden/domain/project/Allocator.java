package dev.fleetwarden.domain.project;

import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.project.IdLedger.Entry;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides who holds which block: records what members show, frees, then hands out. */
public final class Allocator {
  private final List<ProjectPolicy> policies;
  private final List<NamespaceListing> listings;
  private final IdLedger before;
  private final Map<String, Entry> entries;
  private final BlockIndex adopted = new BlockIndex();

  /** Each name that some member has, with the IDs that it is annotated with. */
  private final Map<String, Set<IdSpan>> seen = new LinkedHashMap<>();

  /** The label that each annotated name has on the first member that shows one. */
  private final Map<String, String> firstLabels = new HashMap<>();

  private final Set<String> seenLabels = new HashSet<>();

  /** What the blocks' labels mean. Few passes need it. */
  private @Nullable Set<Set<String>> heldLabels;

  private Allocator(
      List<ProjectPolicy> policies, List<NamespaceListing> listings, IdLedger before) {
    this.policies = policies;
    this.before = before;
    this.entries = new HashMap<>(before.entries());
    // Of two members that disagree, a selected one wins, and then the older.
    this.listings =
        listings.stream()
            .sorted(
                Comparator.comparing((NamespaceListing listing) -> !isSelected(listing))
                    .thenComparing(listing -> listing.member().enrolledAt())
                    .thenComparing(listing -> listing.member().id().name()))
            .toList();
  }

  /**
   * Decides for one fleet.
   *
   * @param policies its active policies; of two that cover a name, the first gives the block
   * @param listings every member, selected or not
   */
  public static Allocation decide(
      List<ProjectPolicy> policies, List<NamespaceListing> listings, IdLedger ledger, Instant now) {
    return new Allocator(policies, listings, ledger).decide(now);
  }

  private Allocation decide(Instant now) {
    var awaited = awaited();
    // With no member to rebuild it from, a missing ledger stays missing: the hub may be half
    // restored.
    if (!before.isWhole()
        && (!awaited.isEmpty() || listings.stream().noneMatch(this::isSelected))) {
      return new Allocation(before, awaited, Map.of(), Optional.empty());
    }
    boolean allKnown = !listings.isEmpty() && listings.stream().allMatch(NamespaceListing::isKnown);
    listings.forEach(listing -> listing.found().forEach(this::see));
    seen.forEach((name, spans) -> record(name, spans, allKnown));
    var nextChange = allKnown ? free(now) : Optional.<Instant>empty();
    var unserved = new HashMap<ProjectPolicy, List<String>>();
    for (var policy : awaited.isEmpty() ? policies : List.<ProjectPolicy>of()) {
      var left = handOut(policy);
      if (!left.isEmpty()) {
        unserved.put(policy, left);
      }
    }
    var after =
        before.isWhole() && entries.equals(before.entries()) ? before : new IdLedger(entries, true);
    return new Allocation(after, awaited, unserved, nextChange);
  }

  private boolean isSelected(NamespaceListing listing) {
    return policies.stream().anyMatch(policy -> policy.options().selects(listing.member()));
  }

  /** A whole ledger speaks for a member that is down, so that one outage stops no other member. */
  private List<MemberName> awaited() {
    return listings.stream()
        .filter(
            listing ->
                listing.namespaces() instanceof Listing.Pending
                    || (!before.isWhole() && !listing.isKnown() && isSelected(listing)))
        .map(listing -> listing.member().id().name())
        .toList();
  }

  private void see(LiveObject namespace) {
    var spans = seen.computeIfAbsent(namespace.key().name(), _ -> new LinkedHashSet<>());
    namespace.metadata().annotation(Block.UID_RANGE).flatMap(IdSpan::parse).ifPresent(spans::add);
    var label = namespace.metadata().annotation(Block.MCS);
    label.ifPresent(text -> firstLabels.putIfAbsent(namespace.key().name(), text));
    label.ifPresent(seenLabels::add);
  }

  private void record(String name, Set<IdSpan> spans, boolean allKnown) {
    var entry = entries.getOrDefault(name, Entry.EMPTY);
    var block = entry.block().or(() -> adopt(name, spans));
    var reserved = new HashSet<>(spans);
    if (!allKnown) {
      reserved.addAll(entry.reserved());
    }
    block.ifPresent(own -> reserved.remove(own.uids()));
    var recorded = new Entry(block, reserved, Optional.empty());
    if (recorded.equals(Entry.EMPTY)) {
      entries.remove(name);
    } else if (!recorded.equals(entry)) {
      entries.put(name, recorded);
    }
  }

  /** Only a block of our own pools spreads: no member may choose root's ID for the others. */
  private Optional<Block> adopt(String name, Set<IdSpan> spans) {
    for (var span : spans) {
      var block =
          policies.stream().flatMap(policy -> policy.pool().blockOf(span).stream()).findFirst();
      if (block.isPresent()
          && before.otherHolder(name, span).isEmpty()
          && adopted.add(name, span)) {
        return Optional.of(labelled(name, block.get()));
      }
    }
    return Optional.empty();
  }

  /** Its files carry the label that it has, so that spreads too, if it is ours and no other's. */
  private Block labelled(String name, Block block) {
    var label = firstLabels.get(name);
    if (label != null
        && policies.stream().anyMatch(policy -> policy.pool().labels().contains(label))
        && heldLabels().add(McsRange.meaningOf(label))) {
      return new Block(block.uids(), label);
    }
    heldLabels().add(McsRange.meaningOf(block.mcsLabel()));
    return block;
  }

  private Set<Set<String>> heldLabels() {
    if (heldLabels == null) {
      heldLabels =
          entries.values().stream()
              .flatMap(entry -> entry.block().stream())
              .map(block -> McsRange.meaningOf(block.mcsLabel()))
              .collect(Collectors.toCollection(HashSet::new));
    }
    return heldLabels;
  }

  /** After a delay, in which a namespace can be restored elsewhere, or a member enrolled again. */
  private Optional<Instant> free(Instant now) {
    var delay =
        policies.stream()
            .map(ProjectPolicy::reuseAfter)
            .max(Comparator.naturalOrder())
            .orElse(ProjectPolicy.DEFAULT_REUSE_AFTER);
    var due = new TreeSet<Instant>();
    for (var name : entries.keySet().stream().filter(name -> !seen.containsKey(name)).toList()) {
      var entry = entries.getOrDefault(name, Entry.EMPTY);
      var since = entry.absentSince().orElse(now);
      if (now.isBefore(since.plus(delay))) {
        entries.put(name, new Entry(entry.block(), entry.reserved(), Optional.of(since)));
        due.add(since.plus(delay));
      } else {
        entries.remove(name);
      }
    }
    return due.stream().findFirst();
  }

  /** Gives each name in need the lowest free block, and returns the names left without. */
  private List<String> handOut(ProjectPolicy policy) {
    var needy = needy(policy);
    if (needy.isEmpty()) {
      return List.of();
    }
    var pool = policy.pool();
    var taken = pool.touchedBy(entries.values().stream().flatMap(Entry::spans));
    var foreign = seenLabels.stream().map(McsRange::meaningOf).collect(Collectors.toSet());
    Predicate<String> isFree =
        label ->
            !foreign.contains(McsRange.meaningOf(label))
                && !heldLabels().contains(McsRange.meaningOf(label));
    var spares = pool.labels().fromTheEnd().filter(isFree).iterator();
    for (int index = taken.nextClearBit(0);
        index < pool.capacity() && !needy.isEmpty();
        index = taken.nextClearBit(index + 1)) {
      var block = pool.block(index);
      // Another pool, or this one before an edit, gave the same label to other IDs.
      if (heldLabels().contains(McsRange.meaningOf(block.mcsLabel()))) {
        continue;
      }
      if (!isFree.test(block.mcsLabel())) {
        if (!spares.hasNext()) {
          continue;
        }
        block = new Block(block.uids(), spares.next());
      }
      heldLabels().add(McsRange.meaningOf(block.mcsLabel()));
      var name = needy.removeFirst();
      entries.put(name, entries.getOrDefault(name, Entry.EMPTY).with(block));
    }
    return List.copyOf(needy);
  }

  private SortedSet<String> needy(ProjectPolicy policy) {
    return listings.stream()
        .filter(listing -> policy.options().selects(listing.member()))
        .flatMap(listing -> listing.found().stream())
        .filter(namespace -> namespace.metadata().annotation(Block.UID_RANGE).isEmpty())
        .filter(policy::covers)
        .map(namespace -> namespace.key().name())
        .filter(name -> entries.getOrDefault(name, Entry.EMPTY).block().isEmpty())
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
