package dev.fleetwarden.cli.run;

import java.net.InetSocketAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of the DNS server. */
public final class DnsOptions {
  @Option(
      names = "--dns-address",
      paramLabel = "HOST:PORT",
      description = "Answer DNS there, for the members that have dns: true.")
  private @Nullable InetSocketAddress address;

  @Option(
      names = "--dns-domain",
      paramLabel = "DOMAIN",
      description = "The domain above each MEMBER.FLEET (default: fleetwarden.internal).")
  private String domain = "fleetwarden.internal";

  public Optional<InetSocketAddress> address() {
    return Optional.ofNullable(address);
  }

  public String domain() {
    return domain;
  }
}
