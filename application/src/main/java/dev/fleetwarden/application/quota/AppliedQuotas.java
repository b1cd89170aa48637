package dev.fleetwarden.application.quota;

import dev.fleetwarden.application.access.MyAccess;
import dev.fleetwarden.application.access.RightsCache;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.fleet.FleetOverview;
import dev.fleetwarden.application.fleet.FleetView;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.Question;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The quotas over a person's namespaces, as the hub's statuses tell them. Any replica answers. */
public final class AppliedQuotas {
  private final FleetView view;
  private final FleetRegistry registry;
  private final RightsCache rights;

  /** A quota, and those of a person's projects that share it. */
  public record OfProjects(FleetName fleet, FleetOverview.Quota quota, Set<String> projects) {}

  public AppliedQuotas(FleetView view, FleetRegistry registry, RightsCache rights) {
    this.view = view;
    this.registry = registry;
    this.rights = rights;
  }

  /** Empty unless the person may list the namespace's own ResourceQuotas. */
  public Optional<List<FleetOverview.Quota>> in(MemberId member, String namespace, Person person) {
    var there = rights.require(member);
    if (!there.allows(person, listing(namespace))) {
      return Optional.empty();
    }
    if (!view.gaps().isEmpty()) {
      throw new Unavailable("The hub cannot read its quotas");
    }
    return Optional.of(
        there.namespace(namespace).stream()
            .flatMap(found -> over(found, member, quotasOf(member.fleet())))
            .toList());
  }

  public List<OfProjects> of(MyAccess.Summary access) {
    var byFleet = new HashMap<FleetName, List<FleetOverview.Quota>>();
    var found = new LinkedHashMap<PolicyId, OfProjects>();
    var known = rights.of(access.members().stream().map(MyAccess.OnMember::member).toList());
    for (var each : access.members()) {
      var fleet = each.member().fleet();
      var quotas = byFleet.computeIfAbsent(fleet, this::quotasOf);
      var there = known.get(each.member());
      if (there == null || quotas.isEmpty()) {
        continue;
      }
      for (var project : there.projectsOf(each.person())) {
        var name = project.key().name();
        over(project, each.member(), quotas)
            .filter(_ -> there.allows(each.person(), listing(name)))
            .forEach(
                quota ->
                    found
                        .computeIfAbsent(
                            quota.spec().id(), _ -> new OfProjects(fleet, quota, new TreeSet<>()))
                        .projects()
                        .add(name));
      }
    }
    return List.copyOf(found.values());
  }

  private List<FleetOverview.Quota> quotasOf(FleetName fleet) {
    return view.fleets().contains(fleet) ? view.read(fleet).quotas() : List.of();
  }

  private Stream<FleetOverview.Quota> over(
      LiveObject namespace, MemberId member, List<FleetOverview.Quota> quotas) {
    return registry.find(member).stream()
        .flatMap(
            status -> quotas.stream().filter(it -> it.members().matches(status.member().labels())))
        .filter(quota -> quota.spec().scope().covers(namespace));
  }

  private static Question listing(String namespace) {
    return new Question.OnResource(
        "list", "", "resourcequotas", Optional.empty(), new Question.Where.In(namespace));
  }
}
