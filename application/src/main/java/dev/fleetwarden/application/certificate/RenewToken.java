package dev.fleetwarden.application.certificate;

import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.certificate.BoundToken;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Replaces a member's bound token with a new one, which the old one asks for. */
public final class RenewToken {
  /** A kubeconfig with a token, at one version. A call that fails throws {@link CallFailed}. */
  public interface TokenHolder {
    BoundToken token();

    /** Asks for a token like this one, tries it, and stores it. */
    void renew(Duration lifetime);
  }

  /** What came of a pass, and when the next is due. */
  public record Result(boolean renewed, Next next) {}

  /** Keeps a server whose clock is far behind ours from being asked without end. */
  private static final Duration SHORTEST_PAUSE = Duration.ofMinutes(1);

  private final InstantSource clock;
  private Instant notBefore = Instant.MIN;

  public RenewToken(InstantSource clock) {
    this.clock = clock;
  }

  public Result run(TokenHolder holder) {
    var token = holder.token();
    var now = clock.instant();
    var due = Collections.max(List.of(token.renewalTime(), notBefore));
    if (now.isBefore(due)) {
      return new Result(false, Next.at(Optional.of(due), now));
    }
    if (token.validity().hasExpired(now)) {
      throw CallFailed.because(
          "the token expired at " + token.validity().notAfter() + "; join the cluster again");
    }
    holder.renew(token.nextLifetime());
    notBefore = now.plus(SHORTEST_PAUSE);
    return new Result(true, Next.after(SHORTEST_PAUSE));
  }
}
