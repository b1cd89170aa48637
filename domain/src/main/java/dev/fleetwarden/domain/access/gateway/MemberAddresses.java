package dev.fleetwarden.domain.access.gateway;

import dev.fleetwarden.domain.fleet.MemberId;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Where the gateway serves members: each at a path of the hub's address, and with a domain also at
 * a host of its own.
 *
 * @param certified whether the hub's certificate is good for a host
 */
public record MemberAddresses(
    PublicUrl hub, Optional<MemberDomain> domain, Predicate<String> certified) {

  /** The address to give people: the member's own host if that would work, or else its path. */
  public String of(MemberId member) {
    return ownAddress(member).map(PublicUrl::origin).orElseGet(() -> hub.of(member));
  }

  /** A wildcard stands for one label, so a new fleet or a name with a dot may have none. */
  public Optional<PublicUrl> ownAddress(MemberId member) {
    return hostOf(member).filter(certified).map(hub::withHost);
  }

  public Optional<String> hostOf(MemberId member) {
    return domain.flatMap(each -> each.hostOf(member));
  }

  public Optional<MemberId> memberAt(String host) {
    return domain.flatMap(each -> each.memberAt(host));
  }

  /** On a member's host, every path is that member's. Nothing if the path is not plain. */
  public Optional<GatewayPath> route(String host, String rawPath) {
    return memberAt(host)
        .map(member -> GatewayPath.onOwnHost(member, rawPath))
        .orElseGet(() -> GatewayPath.parse(rawPath));
  }
}
