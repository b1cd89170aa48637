package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.application.runtime.PeriodicService;
import dev.fleetwarden.application.runtime.Unavailable;
import java.time.Duration;
import java.time.InstantSource;

/** Removes expired tokens and codes. They are refused on time whether or not this has run. */
public final class TokenCleaner extends PeriodicService {
  private static final Duration PERIOD = Duration.ofMinutes(1);

  private final SignOut signOut;
  private final SharedTokens sharedTokens;
  private final InstantSource clock;

  public TokenCleaner(SignOut signOut, SharedTokens sharedTokens, InstantSource clock) {
    super("token-cleaner");
    this.signOut = signOut;
    this.sharedTokens = sharedTokens;
    this.clock = clock;
  }

  @Override
  protected Next run() {
    try {
      signOut.expired(clock.instant());
      sharedTokens.removeUnused(clock.instant());
      return Next.after(PERIOD);
    } catch (Unavailable _) {
      return Next.RETRY;
    }
  }
}
