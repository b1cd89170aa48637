package dev.fleetwarden.domain.access;

import dev.fleetwarden.domain.fleet.FleetName;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Every {@link UserGroup}, by fleet and user. */
public final class GroupIndex {
  private final Map<Key, Set<String>> groups = new HashMap<>();

  public GroupIndex(Collection<UserGroup> all) {
    for (var group : all) {
      for (var user : group.members()) {
        groups
            .computeIfAbsent(new Key(group.fleet(), user), _ -> new HashSet<>())
            .add(group.name());
      }
    }
  }

  /** The person as that fleet's members see them. */
  public Person in(FleetName fleet, Person person) {
    return person.alsoIn(groups.getOrDefault(new Key(fleet, person.name()), Set.of()));
  }

  private record Key(FleetName fleet, String user) {}
}
