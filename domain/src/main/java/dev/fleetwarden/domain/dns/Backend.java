package dev.fleetwarden.domain.dns;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;

/** One ready endpoint of a Service. */
public record Backend(Rdata.Address address, Optional<String> hostname, List<Port> ports) {
  public Backend {
    ports = List.copyOf(ports);
  }

  /** Its hostname, or else the FNV-1a hash of its address. */
  String label() {
    return hostname.orElseGet(
        () -> {
          int hash = 0x811c9dc5;
          for (byte next : address.literal().getBytes(UTF_8)) {
            hash = (hash ^ (next & 0xff)) * 0x01000193;
          }
          return Integer.toHexString(hash);
        });
  }
}
