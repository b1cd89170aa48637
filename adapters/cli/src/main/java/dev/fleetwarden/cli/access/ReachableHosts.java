package dev.fleetwarden.cli.access;

import dev.fleetwarden.application.access.signin.RemoteHub;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.fleet.MemberId;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Finds which members' own hosts work from this computer, where DNS or a proxy may not know them.
 */
final class ReachableHosts {
  private ReachableHosts() {}

  /** Hosts that differ in their first label share a wildcard, so one is tried for all of them. */
  static Map<MemberId, PublicUrl> among(
      Map<MemberId, PublicUrl> offered, Function<PublicUrl, RemoteHub> connect, Terminal terminal) {
    var byWildcard = new TreeMap<String, Map<MemberId, PublicUrl>>();
    offered.forEach(
        (member, url) ->
            byWildcard
                .computeIfAbsent(url.host().replaceFirst("^[^.]+", "*"), _ -> new HashMap<>())
                .put(member, url));
    var reachable = new HashMap<MemberId, PublicUrl>();
    byWildcard.forEach(
        (wildcard, hosts) -> {
          var first = Collections.min(hosts.values(), Comparator.comparing(PublicUrl::origin));
          try (var remote = connect.apply(first)) {
            remote.ping();
            reachable.putAll(hosts);
          } catch (UserError e) {
            terminal.complain(
                "using paths in place of %s, so oc project will not work there: %s"
                    .formatted(wildcard, e.getMessage()));
          }
        });
    return reachable;
  }
}
