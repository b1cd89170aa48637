package dev.fleetwarden.application.access.signin;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class ThrottleTest {
  private static final Instant NOW = StoredSignIns.NOW;

  private final Throttle throttle = new Throttle();

  @Test
  void failuresAtOneAddressSlowThatUserThereAloneAndForAMinuteAtMost() {
    fail(4, _ -> "ann", _ -> "here");
    assertThat(throttle.delay("ann", "here", NOW)).isZero();

    fail(2, _ -> "ann", _ -> "here");
    assertThat(throttle.delay("ann", "here", NOW)).hasSeconds(2);

    fail(13, _ -> "ann", _ -> "here");
    assertThat(throttle.delay("ann", "here", NOW)).hasMinutes(1);
    assertThat(throttle.delay("ann", "there", NOW)).isZero();
    assertThat(throttle.delay("bob", "here", NOW)).isZero();
  }

  @Test
  void guessesFromManyAddressesSlowTheUserEverywhere() {
    fail(20, _ -> "ann", i -> "address " + i);

    assertThat(throttle.delay("ann", "home", NOW)).hasSeconds(1);
  }

  @Test
  void aSuccessWipesOnlyTheCountOfItsUserAtItsAddress() {
    fail(5, _ -> "ann", _ -> "home");
    fail(100, i -> "user " + i, _ -> "guesser");

    throttle.succeeded("ann", "home");
    throttle.succeeded("mallory", "guesser");

    assertThat(throttle.delay("ann", "home", NOW)).isZero();
    assertThat(throttle.delay("mallory", "guesser", NOW)).hasSeconds(1);
  }

  @Test
  void whenMemoryIsFullTheCountsThatWereUsedLastStay() {
    fail(5, _ -> "ann", _ -> "home");
    fail(5, _ -> "bob", _ -> "office");

    fail(10_000, i -> "first " + i, i -> "first " + i);
    assertThat(throttle.delay("ann", "home", NOW)).isPositive();
    fail(10_000, i -> "second " + i, i -> "second " + i);

    assertThat(throttle.delay("ann", "home", NOW)).isPositive();
    assertThat(throttle.delay("bob", "office", NOW)).isZero();
  }

  private void fail(int times, IntFunction<String> user, IntFunction<String> address) {
    for (int i = 0; i < times; i++) {
      throttle.failed(user.apply(i), address.apply(i), NOW);
    }
  }
}
