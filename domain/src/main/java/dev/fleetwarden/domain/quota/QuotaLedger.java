package dev.fleetwarden.domain.quota;

import dev.fleetwarden.domain.fleet.MemberName;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What a quota has lent to each namespace of each member. A share grows only after this is stored.
 *
 * @param sequence the highest revision that has been given out
 * @param wholeSince empty until every member has been read, for one may hold shares that are not
 *     here
 * @param accounts by namespace, for each member that has been read
 */
public record QuotaLedger(
    long sequence, Optional<Instant> wholeSince, Map<MemberName, Map<String, Entry>> accounts) {
  /** The label of what holds a ledger in the hub. */
  public static final String MARK = "fleetwarden.dev/quota-ledger";

  /** A new quota's, and one that was lost. Nothing tells these two apart. */
  public static final QuotaLedger UNKNOWN = new QuotaLedger(0, Optional.empty(), Map.of());

  public QuotaLedger {
    accounts =
        accounts.entrySet().stream()
            .collect(
                Collectors.toUnmodifiableMap(
                    Map.Entry::getKey, account -> Map.copyOf(account.getValue())));
  }

  public Map<String, Entry> accountOf(MemberName member) {
    return accounts.getOrDefault(member, Map.of());
  }

  /** By the share's UID. */
  public Map<String, Grant> grants() {
    var grants = new HashMap<String, Grant>();
    accounts.values().stream()
        .flatMap(account -> account.values().stream())
        .forEach(entry -> grants.put(entry.uid(), entry.grant()));
    return grants;
  }

  /** What a share is to say. It never replaces a higher revision. */
  public record Grant(Amounts limit, long revision) {}

  /** How far a share's last change has come. */
  public enum RecountState {
    /** The member has not counted under the new limit yet. */
    CHANGED,
    /** It has, but that count may have missed what was being admitted at that moment. */
    ECHOED,
    /** It has been asked to count again. */
    RECOUNTING,
    SETTLED,
    /** This process has never seen the share. It is gone, or the watch on its member lags. */
    MISSING
  }

  /**
   * One share.
   *
   * @param uid of the ResourceQuota. One that is made anew starts at zero, so no late write of an
   *     old grant can reach it
   * @param held what nobody else can have: the most that the share may be, or may have admitted. It
   *     names only resources that the member has been seen to have in the share
   * @param since when the state began; the epoch once it is settled
   */
  public record Entry(String uid, Grant grant, Amounts held, RecountState state, Instant since) {
    /** Quota is the last step of admission, so only the write to storage follows it. */
    public static final Duration SETTLING = Duration.ofSeconds(5);

    /** Longer than a watch can be silent and pass for alive. */
    static final Duration LONGEST_LAG = Duration.ofMinutes(2);

    /** One that holds its limit and no more. */
    public static Entry settled(String uid, Grant grant) {
      return new Entry(uid, grant, grant.limit(), RecountState.SETTLED, Instant.EPOCH);
    }

    /** For a share that the ledger does not know, or knows at an older revision. */
    static Entry adopting(Share share, Amounts heldBefore, Instant now) {
      return new Entry(
          share.uid(), share.says(), heldBefore.atLeast(share.charge()), RecountState.CHANGED, now);
    }

    public Amounts limit() {
      return grant.limit();
    }

    Entry limitedTo(Amounts limit, long sequence, Instant now) {
      return limit.equals(limit())
          ? this
          : new Entry(
              uid,
              next(limit, sequence),
              held.atLeast(limit).over(held.resources()),
              RecountState.CHANGED,
              now);
    }

    /** Capacity is given back here alone, once the member has counted twice under a limit. */
    Entry seeing(Share share, long sequence, Instant now) {
      boolean echo = share.echoed() && grant.equals(share.says());
      var most = held.atLeast(share.charge());
      var exact = limit().atLeast(share.charge());
      return switch (state) {
        case CHANGED ->
            echo ? new Entry(uid, grant, most, RecountState.ECHOED, now) : holding(most);
        case ECHOED ->
            now.isBefore(since.plus(SETTLING))
                ? holding(most)
                : new Entry(uid, next(limit(), sequence), most, RecountState.RECOUNTING, now);
        case RECOUNTING ->
            echo
                ? new Entry(uid, grant, exact, RecountState.SETTLED, Instant.EPOCH)
                : holding(most);
        case SETTLED -> holding(exact);
        case MISSING ->
            new Entry(uid, grant, most, RecountState.CHANGED, now).seeing(share, sequence, now);
      };
    }

    /** Empty once the share must be gone. */
    Optional<Entry> missed(Instant now) {
      return state == RecountState.MISSING
          ? Optional.of(this).filter(_ -> now.isBefore(since.plus(LONGEST_LAG)))
          : Optional.of(new Entry(uid, grant, held, RecountState.MISSING, now));
    }

    /** When the clock alone ends this state. */
    Optional<Instant> dueAt() {
      return switch (state) {
        case ECHOED -> Optional.of(since.plus(SETTLING));
        case MISSING -> Optional.of(since.plus(LONGEST_LAG));
        case CHANGED, RECOUNTING, SETTLED -> Optional.empty();
      };
    }

    boolean awaitsEcho() {
      return state == RecountState.CHANGED || state == RecountState.RECOUNTING;
    }

    Entry holding(Amounts amounts) {
      return new Entry(uid, grant, amounts, state, since);
    }

    private Grant next(Amounts limit, long sequence) {
      return new Grant(limit, Amounts.sum(Math.max(sequence, grant.revision()), 1));
    }
  }
}
