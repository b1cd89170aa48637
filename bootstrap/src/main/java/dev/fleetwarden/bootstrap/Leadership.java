package dev.fleetwarden.bootstrap;

import java.util.function.BooleanSupplier;

/**
 * Whether this process may write: always without an election, and else while its lease is fresh.
 */
public final class Leadership {
  private volatile BooleanSupplier fence = () -> false;

  public boolean mayWrite() {
    return fence.getAsBoolean();
  }

  void follow(BooleanSupplier source) {
    fence = source;
  }
}
