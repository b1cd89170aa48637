package dev.fleetwarden.application.runtime;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** When a key should be worked on again, if nothing wakes it sooner. */
public sealed interface Next {
  /** Only when something changes. */
  Next REST = new Rest();

  /** After the queue's back-off, which grows while this answer repeats. */
  Next RETRY = new Retry();

  static Next after(Duration delay) {
    return new After(delay);
  }

  static Next at(Optional<Instant> moment, Instant now) {
    return moment.map(then -> after(Duration.between(now, then))).orElse(REST);
  }

  record Rest() implements Next {}

  record Retry() implements Next {}

  record After(Duration delay) implements Next {}
}
