package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.signin.FailedSignIns;
import dev.fleetwarden.domain.digest.Digests;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;

/** Slows the guessing of passwords. Each replica counts for itself. */
final class Throttle {
  private static final int REMEMBERED = 50_000;

  private final LinkedHashMap<Key, FailedSignIns> failures = new LinkedHashMap<>(16, 0.75f, true);

  synchronized Duration delay(String user, String address, Instant now) {
    return keys(user, address).stream()
        .map(key -> failures.getOrDefault(key, FailedSignIns.NONE).delay(key.scope(), now))
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }

  synchronized void failed(String user, String address, Instant now) {
    for (var key : keys(user, address)) {
      failures.put(key, failures.getOrDefault(key, FailedSignIns.NONE).andOneAt(now));
    }
    while (failures.size() > REMEMBERED) {
      failures.pollFirstEntry();
    }
  }

  /** The wider counts stay, or a guesser could wipe them with an account of their own. */
  synchronized void succeeded(String user, String address) {
    failures.remove(keys(user, address).getFirst());
  }

  private static List<Key> keys(String user, String address) {
    var name = Digests.of(user);
    return List.of(
        new Key(FailedSignIns.Scope.USER_AT_ADDRESS, name + address),
        new Key(FailedSignIns.Scope.USER, name),
        new Key(FailedSignIns.Scope.ADDRESS, address));
  }

  private record Key(FailedSignIns.Scope scope, String subject) {}
}
