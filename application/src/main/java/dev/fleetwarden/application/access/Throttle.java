package dev.fleetwarden.application.access;

import dev.fleetwarden.domain.access.Strikes;
import dev.fleetwarden.domain.fleet.Digests;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;

/** Slows the guessing of passwords. Each replica counts for itself. */
final class Throttle {
  private static final int REMEMBERED = 50_000;

  private final LinkedHashMap<Key, Strikes> strikes = new LinkedHashMap<>(16, 0.75f, true);

  synchronized Duration delay(String user, String address, Instant now) {
    return keys(user, address).stream()
        .map(key -> strikes.getOrDefault(key, Strikes.NONE).delay(key.scope(), now))
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }

  synchronized void failed(String user, String address, Instant now) {
    for (var key : keys(user, address)) {
      strikes.put(key, strikes.getOrDefault(key, Strikes.NONE).andOneAt(now));
    }
    while (strikes.size() > REMEMBERED) {
      strikes.pollFirstEntry();
    }
  }

  /** The wider counts stay, or a guesser could wipe them with an account of their own. */
  synchronized void succeeded(String user, String address) {
    strikes.remove(keys(user, address).getFirst());
  }

  private static List<Key> keys(String user, String address) {
    var name = Digests.of(user);
    return List.of(
        new Key(Strikes.Scope.USER_AT_ADDRESS, name + address),
        new Key(Strikes.Scope.USER, name),
        new Key(Strikes.Scope.ADDRESS, address));
  }

  private record Key(Strikes.Scope scope, String subject) {}
}
