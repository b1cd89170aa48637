package dev.fleetwarden.application.access;

import dev.fleetwarden.application.access.signin.FakeRemote;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.Requester;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.rbac.Subject;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

public final class FakeHubAuthorizer extends FakeRemote implements HubAuthorizer {
  private final Set<Map.Entry<FleetName, Subject>> grants = ConcurrentHashMap.newKeySet();

  public void allow(FleetName fleet, Subject subject) {
    grants.add(Map.entry(fleet, subject));
  }

  @Override
  public boolean maySee(Person person, FleetName fleet) {
    var groups = Requester.withBuiltInGroups(person.name(), person.groups()).groups();
    return call(
        "maySee",
        () ->
            Stream.concat(
                    Stream.of(Subject.user(person.name())), groups.stream().map(Subject::group))
                .anyMatch(subject -> grants.contains(Map.entry(fleet, subject))));
  }
}
