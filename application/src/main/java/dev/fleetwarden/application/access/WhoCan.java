package dev.fleetwarden.application.access;

import static java.util.Objects.requireNonNull;

import dev.fleetwarden.application.delivery.FleetRegistry;
import dev.fleetwarden.domain.access.Entitlement;
import dev.fleetwarden.domain.access.Inquiry;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Gatherers;

/** Puts a signed-in person's "who can?" to each gateway member that would let them ask. */
public final class WhoCan {
  private static final int AT_ONCE = 64;

  private final FleetRegistry registry;
  private final RightsCache rights;
  private final GroupDirectory groups;
  private final MemberResources resources;

  public WhoCan(
      FleetRegistry registry,
      RightsCache rights,
      GroupDirectory groups,
      MemberResources resources) {
    this.registry = registry;
    this.rights = rights;
    this.groups = groups;
    this.resources = resources;
  }

  public Findings ask(FleetName fleet, Inquiry inquiry, Person asker) {
    var local = groups.current().in(fleet, asker);
    var members = Gatekeeper.openMembers(registry, fleet);
    var known = rights.of(members);
    var answered = new LinkedHashMap<MemberId, List<Entitlement>>();
    var refused = new ArrayList<MemberId>();
    var silent = new ArrayList<>(members);
    var unserved = new ArrayList<MemberId>();
    known.keySet().stream()
        .gather(Gatherers.mapConcurrent(AT_ONCE, id -> resources.of(id).map(d -> Map.entry(id, d))))
        .flatMap(Optional::stream)
        .forEachOrdered(
            each -> {
              var member = each.getKey();
              silent.remove(member);
              requireNonNull(known.get(member))
                  .whoCan(inquiry.on(each.getValue()), local)
                  .ifPresentOrElse(found -> answered.put(member, found), () -> refused.add(member));
              if (answered.containsKey(member) && !inquiry.isUnderstoodBy(each.getValue())) {
                unserved.add(member);
              }
            });
    return new Findings(answered, refused, silent, unserved);
  }

  /**
   * What the members said.
   *
   * @param refused those where the asker has no right to ask
   * @param unserved those that answered, but serve no such resource
   */
  public record Findings(
      Map<MemberId, List<Entitlement>> answered,
      List<MemberId> refused,
      List<MemberId> silent,
      List<MemberId> unserved) {}
}
