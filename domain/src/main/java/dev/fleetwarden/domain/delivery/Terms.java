package dev.fleetwarden.domain.delivery;

import dev.fleetwarden.domain.fleet.InvalidSpecException;
import dev.fleetwarden.domain.fleet.LabelSelector;
import dev.fleetwarden.domain.fleet.Member;
import java.util.Optional;

/**
 * The part of a spec that every kind of policy shares.
 *
 * @param confirmedWithdrawal the digest of a held withdrawal that a person has let go ahead
 */
public record Terms(
    LabelSelector selector,
    boolean adopt,
    Tolerance tolerance,
    int withdrawalLimit,
    Optional<String> confirmedWithdrawal) {
  public static final int DEFAULT_WITHDRAWAL_LIMIT = 5;

  public Terms {
    if (withdrawalLimit < 0) {
      throw new InvalidSpecException("withdrawalLimit", "must not be negative");
    }
  }

  public static Terms selecting(LabelSelector selector) {
    return new Terms(selector, false, Tolerance.NONE, DEFAULT_WITHDRAWAL_LIMIT, Optional.empty());
  }

  public boolean selects(Member member) {
    return selector.matches(member.labels());
  }
}
