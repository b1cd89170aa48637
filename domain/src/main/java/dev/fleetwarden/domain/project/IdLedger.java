package dev.fleetwarden.domain.project;

import dev.fleetwarden.domain.text.Words;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A fleet's record of which namespace name holds which IDs. No two of its blocks overlap. */
public final class IdLedger {
  /** What a fleet has before its first allocation, and after its store was lost. */
  public static final IdLedger UNKNOWN = new IdLedger(Map.of(), false);

  /** The annotation of a stored ledger that came from a backup, and so may lack entries. */
  public static final String RESTORED = "fleetwarden.dev/restored";

  private final Map<String, Entry> entries;
  private final boolean whole;
  private final BlockIndex index = new BlockIndex();
  private final Reservations reservations;

  /**
   * One name's part.
   *
   * @param block what each member's namespace of this name is given
   * @param reserved other IDs that some member has annotated it with; kept from all other names
   * @param absentSince when no member was first known to have the name
   */
  public record Entry(Optional<Block> block, Set<IdSpan> reserved, Optional<Instant> absentSince) {
    public static final Entry EMPTY = new Entry(Optional.empty(), Set.of(), Optional.empty());

    public Entry {
      reserved = Set.copyOf(reserved);
    }

    Entry with(Block given) {
      return new Entry(Optional.of(given), reserved, absentSince);
    }

    Stream<IdSpan> spans() {
      return Stream.concat(block.map(Block::uids).stream(), reserved.stream());
    }
  }

  /**
   * A block that overlaps another, as after an edit by hand, is demoted to a reservation.
   *
   * @param whole false if entries may be missing, so that only the members can tell what is taken
   */
  public IdLedger(Map<String, Entry> entries, boolean whole) {
    var checked = new HashMap<>(entries);
    entries.forEach(
        (name, entry) -> {
          if (entry.block().isPresent() && !index.add(name, entry.block().get().uids())) {
            var spans = entry.spans().collect(Collectors.toSet());
            checked.put(name, new Entry(Optional.empty(), spans, entry.absentSince()));
          }
        });
    this.entries = Collections.unmodifiableMap(checked);
    this.reservations = new Reservations(checked);
    this.whole = whole;
  }

  public Map<String, Entry> entries() {
    return entries;
  }

  public boolean isWhole() {
    return whole;
  }

  /**
   * The block to annotate this name with. One that is on its way to being freed has none until that
   * is called off, so a plan made from an older ledger cannot hand out a freed block.
   */
  public Optional<Block> blockOf(String name) {
    var entry = entries.getOrDefault(name, Entry.EMPTY);
    return entry.absentSince().isPresent() ? Optional.empty() : entry.block();
  }

  /** How many of the pool's blocks cannot be handed out. */
  public int takenFrom(Pool pool) {
    return pool.touchedBy(entries.values().stream().flatMap(Entry::spans)).cardinality();
  }

  Optional<String> otherHolder(String name, IdSpan span) {
    return index.holders(span).filter(holder -> !holder.equals(name)).findFirst();
  }

  /** Another name that has some of these IDs, as its block or by a member's annotation. */
  Optional<String> rivalOf(String name, IdSpan span) {
    return otherHolder(name, span).or(() -> reservations.rivalOf(name, span));
  }

  /** Other IDs that some member has annotated this name with. */
  Optional<IdSpan> otherReservation(String name, IdSpan span) {
    return entries.getOrDefault(name, Entry.EMPTY).reserved().stream()
        .filter(other -> !other.equals(span))
        .min(Comparator.comparingLong(IdSpan::first));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IdLedger that && whole == that.whole && entries.equals(that.entries);
  }

  @Override
  public int hashCode() {
    return entries.size();
  }

  @Override
  public String toString() {
    return "a ledger of " + Words.count(entries.size(), "name");
  }
}
