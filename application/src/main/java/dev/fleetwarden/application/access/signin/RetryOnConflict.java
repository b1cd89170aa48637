package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.application.runtime.Unavailable;
import java.util.function.BooleanSupplier;

/** Repeats a read and its conditional write while other replicas get in between. */
final class RetryOnConflict {
  private static final int ATTEMPTS = 20;

  private RetryOnConflict() {}

  /** {@code attempt} says whether it is done. */
  static void retry(BooleanSupplier attempt) {
    for (int made = 0; made < ATTEMPTS; made++) {
      if (attempt.getAsBoolean()) {
        return;
      }
    }
    throw new Unavailable("This user's sign-ins are changing too fast; try again");
  }
}
