package dev.fleetwarden.domain.dns;

import java.util.List;

/** What a name can resolve to. Host names are lower case, with no final dot. */
public sealed interface Rdata {
  /** An IPv4 or IPv6 address, as text. */
  record Address(String literal) implements Rdata {}

  record Alias(String host) implements Rdata {}

  /** A port of the host that is {@code labels} within the same member's domain. */
  record Location(List<String> labels, int port) implements Rdata {
    public Location {
      labels = List.copyOf(labels);
    }
  }
}
