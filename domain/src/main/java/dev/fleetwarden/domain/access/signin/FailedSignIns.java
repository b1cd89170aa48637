package dev.fleetwarden.domain.access.signin;

import dev.fleetwarden.domain.time.Backoff;
import java.time.Duration;
import java.time.Instant;

/** A run of failed sign-ins. */
public record FailedSignIns(int count, Instant last) {
  public static final FailedSignIns NONE = new FailedSignIns(0, Instant.EPOCH);
  private static final Duration MEMORY = Duration.ofMinutes(15);

  public FailedSignIns andOneAt(Instant now) {
    return new FailedSignIns(now.isAfter(last.plus(MEMORY)) ? 1 : count + 1, now);
  }

  /** How long the next attempt must still wait; zero if it may go ahead. */
  public Duration delay(Scope scope, Instant now) {
    if (count < scope.free) {
      return Duration.ZERO;
    }
    var pause = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(scope.longestSeconds));
    var left = Duration.between(now, last.plus(pause.after(count - scope.free + 1)));
    return left.isNegative() ? Duration.ZERO : left;
  }

  /** What is counted together. The wider scopes are lenient, since strangers can trip them. */
  public enum Scope {
    USER_AT_ADDRESS(5, 60),
    USER(20, 10),
    ADDRESS(100, 1);

    private final int free;
    private final int longestSeconds;

    Scope(int free, int longestSeconds) {
      this.free = free;
      this.longestSeconds = longestSeconds;
    }
  }
}
