package dev.fleetwarden.domain.quota;

import dev.fleetwarden.domain.delivery.outcome.Outcome;
import dev.fleetwarden.domain.quota.MemberShares.Read;
import dev.fleetwarden.domain.quota.MemberShares.Unread;
import dev.fleetwarden.domain.status.Readiness;
import dev.fleetwarden.domain.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A quota's ledger beside what its members say.
 *
 * @param memory for the next decision
 * @param nextChange when the clock alone will change the ledger
 */
public record QuotaAllocation(
    FleetQuota quota,
    QuotaLedger ledger,
    List<MemberShares> members,
    Escrow.Memory memory,
    Optional<Instant> nextChange) {
  /** How long a member's quota controller may take before that is told. */
  public static final Duration ECHO_OVERDUE = Duration.ofSeconds(30);

  /** The reasons of the Ready condition, beside those of every policy. */
  public enum Reason {
    EXCEEDED
  }

  /** For when this ledger could not be stored. */
  public QuotaAllocation with(QuotaLedger stored) {
    return new QuotaAllocation(quota, stored, members, memory, nextChange);
  }

  public QuotaUsage usage() {
    var resources = quota.hard().resources();
    var shares = new ArrayList<QuotaUsage.ShareUsage>();
    for (var member : members) {
      var seen = member.reading() instanceof Read read ? read.shares() : Map.<String, Share>of();
      ledger
          .accountOf(member.name())
          .forEach(
              (namespace, entry) -> {
                var share = seen.get(namespace);
                var used = share == null ? entry.held() : share.used();
                shares.add(
                    new QuotaUsage.ShareUsage(
                        member.name(),
                        namespace,
                        used.over(resources),
                        entry.held().over(resources),
                        member.reading() instanceof Unread));
              });
    }
    return QuotaUsage.of(quota.hard(), shares);
  }

  /** Why the promise does not hold, or capacity cannot move. */
  public Optional<Readiness> holdUp(Instant now) {
    return unread().or(this::excess).or(this::unlimited).or(() -> uncounted(now));
  }

  /** Whether some namespace has yet to get its share, or the share's latest limit. */
  public boolean isMoving() {
    return lentTo().stream()
        .anyMatch(
            member ->
                member.reading() instanceof Read read
                    && read.open().stream()
                        .map(ledger.accountOf(member.name())::get)
                        .anyMatch(
                            entry ->
                                entry == null
                                    || entry.state() == QuotaLedger.RecountState.CHANGED));
  }

  /** Whether a selected member's first answer is still to come. */
  public boolean awaitsMembers() {
    return lentTo().stream().anyMatch(it -> it.reading().equals(new Unread(Optional.empty())));
  }

  /** When {@link #holdUp} may change with no news. */
  public Optional<Instant> nextOverdue(Instant now) {
    return lentTo().stream()
        .flatMap(this::echoesDue)
        .filter(now::isBefore)
        .min(Comparator.naturalOrder());
  }

  public List<String> warnings() {
    var warnings = new ArrayList<String>();
    var unknown = new TreeSet<>(quota.writtenOff());
    for (var member : members) {
      if (unknown.remove(member.name()) && member.reading() instanceof Read) {
        warnings.add(member.name() + " answers, and is lent nothing while it is written off");
      } else if (member.selected() && member.reading() instanceof Read read) {
        read.deaf()
            .map(cause -> "denials on " + member.name() + " are not heard: " + cause.message())
            .ifPresent(warnings::add);
      }
    }
    unknown.forEach(name -> warnings.add(name + " is written off, and is no member"));
    return warnings;
  }

  private Optional<Readiness> unread() {
    boolean whole = ledger.wholeSince().isPresent();
    var unread =
        lentTo().stream()
            .filter(member -> member.reading() instanceof Unread)
            .map(MemberShares::name)
            .filter(name -> !whole || !ledger.accounts().containsKey(name))
            .toList();
    if (unread.isEmpty()) {
      return Optional.empty();
    }
    var consequence = whole ? "The quota is not in force on " : "Nothing is lent, for lack of ";
    return Optional.of(
        awaitsMembers()
            ? Readiness.reconciling(Outcome.Reason.PROGRESSING, "Reading " + Words.few(unread))
            : Readiness.reconciling(
                Outcome.Reason.FAILED,
                consequence
                    + Words.few(unread)
                    + ", which cannot be read. To go on without, set the annotation fleetwarden.dev/write-off"));
  }

  private Optional<Readiness> excess() {
    var usage = usage();
    var overused = usage.used().beyond(quota.hard());
    if (!overused.isEmpty()) {
      var figures =
          overused.stream()
              .map(it -> usage.used().spelled(it) + " of " + quota.hard().spelled(it) + " " + it);
      return Optional.of(
          Readiness.stalled(
              Reason.EXCEEDED,
              "In use: "
                  + Words.few(figures.toList())
                  + ". Nothing is evicted, and no share grows"));
    }
    return Optional.of(usage.lent().beyond(quota.hard()))
        .filter(resources -> !resources.isEmpty())
        .map(
            resources ->
                Readiness.reconciling(
                    Outcome.Reason.PROGRESSING, "Taking back idle " + Words.few(resources)));
  }

  /**
   * A share that does not name a resource admits any amount of it. A member that is away may have
   * the last limit that it showed, or the one that it was sent.
   */
  private Optional<Readiness> unlimited() {
    var resources = quota.hard().resources();
    return some(member ->
            (member.reading() instanceof Read read
                    ? read.open().stream()
                        .flatMap(namespace -> Stream.ofNullable(read.shares().get(namespace)))
                        .map(Share::enforced)
                        .filter(enforced -> !enforced.equals(Amounts.NONE))
                    : ledger.accountOf(member.name()).values().stream()
                        .flatMap(entry -> Stream.of(entry.held(), entry.limit())))
                .anyMatch(limit -> !limit.resources().containsAll(resources)))
        .map(
            names ->
                Readiness.reconciling(
                    Outcome.Reason.PROGRESSING, "Not every resource is limited yet on " + names));
  }

  private Optional<Readiness> uncounted(Instant now) {
    return some(member -> echoesDue(member).anyMatch(due -> !now.isBefore(due)))
        .map(
            names ->
                Readiness.reconciling(
                    Outcome.Reason.FAILED,
                    "The resourcequota controller has not counted a share on " + names));
  }

  private Stream<Instant> echoesDue(MemberShares member) {
    return member.reading() instanceof Read read
        ? read.open().stream()
            .flatMap(namespace -> Stream.ofNullable(ledger.accountOf(member.name()).get(namespace)))
            .filter(QuotaLedger.Entry::awaitsEcho)
            .map(entry -> entry.since().plus(ECHO_OVERDUE))
        : Stream.empty();
  }

  private Optional<String> some(Predicate<MemberShares> amiss) {
    var names = lentTo().stream().filter(amiss).map(MemberShares::name).toList();
    return names.isEmpty() ? Optional.empty() : Optional.of(Words.few(names));
  }

  private List<MemberShares> lentTo() {
    return members.stream()
        .filter(member -> member.selected() && !quota.writtenOff().contains(member.name()))
        .toList();
  }
}
