package dev.fleetwarden.application.discovery;

import dev.fleetwarden.domain.discovery.Listed;

/** One name's place in the fleet, as it was just read. A write fails if that has changed since. */
public interface MemberEntry {
  Listed read();

  void write(Listed.Discovered member);

  void remove();
}
