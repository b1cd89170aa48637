package dev.fleetwarden.domain.dns;

import java.util.List;

/**
 * A Service, as far as DNS cares.
 *
 * @param loadBalancer addresses and host names
 */
public record ServiceEntry(Front front, List<Port> ports, List<Rdata> loadBalancer) {
  public ServiceEntry {
    ports = List.copyOf(ports);
    loadBalancer = List.copyOf(loadBalancer);
  }

  /** What stands behind the Service's own name. */
  public sealed interface Front {}

  public record ClusterIps(List<Rdata.Address> addresses) implements Front {
    public ClusterIps {
      addresses = List.copyOf(addresses);
    }
  }

  public record Headless() implements Front {}

  public record External(Rdata.Alias alias) implements Front {}
}
