package dev.fleetwarden.application.backup;

import static java.util.Objects.requireNonNull;

import dev.fleetwarden.application.review.ReadFleet;
import dev.fleetwarden.domain.backup.CredentialState;
import dev.fleetwarden.domain.backup.FleetObject;
import dev.fleetwarden.domain.backup.GroupKind;
import dev.fleetwarden.domain.backup.ObjectRef;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds out which credentials work: a member's by connecting, and a lease's by its expiry. */
public final class TryCredentials {
  private final CredentialReader credentials;
  private final ReadFleet reader;
  private final InstantSource clock;
  private final Duration timeout;

  public TryCredentials(
      CredentialReader credentials, ReadFleet reader, InstantSource clock, Duration timeout) {
    this.credentials = credentials;
    this.reader = reader;
    this.clock = clock;
    this.timeout = timeout;
  }

  /** By the member's name, with the Secrets among {@code objects}. */
  Map<String, CredentialState> ofMembers(
      List<FleetObject> members, Map<ObjectRef, FleetObject> objects) {
    var resolved =
        members.stream()
            .map(member -> credentials.resolve(member, member.credentialSecret().map(objects::get)))
            .toList();
    var states = new HashMap<String, CredentialState>();
    var said = reader.run(resolved, Set.of(), timeout);
    said.answers().keySet().forEach(name -> states.put(name.value(), CredentialState.WORKS));
    said.silent()
        .forEach(
            (name, _) ->
                states.put(
                    name.value(), CredentialState.of(requireNonNull(said.omitted().get(name)))));
    return states;
  }

  /** The members and leases among the objects whose credentials are not known to work. */
  SortedMap<ObjectRef, CredentialState> doubtfulAmong(Map<ObjectRef, FleetObject> objects) {
    var doubtful = new TreeMap<ObjectRef, CredentialState>(ObjectRef.ORDER);
    var members = objects.values().stream().filter(object -> object.is(GroupKind.MEMBER)).toList();
    var states = ofMembers(members, objects);
    for (var member : members) {
      var state = states.getOrDefault(member.name(), CredentialState.WORKS);
      if (!state.equals(CredentialState.WORKS)) {
        doubtful.put(member.ref(), state);
      }
    }
    for (var lease : objects.values()) {
      lease
          .credentialSecret()
          .filter(_ -> lease.is(GroupKind.LEASE))
          .map(objects::get)
          .flatMap(secret -> credentials.expiryOf(lease, secret))
          .filter(end -> !end.isAfter(clock.instant()))
          .ifPresent(
              end ->
                  doubtful.put(
                      lease.ref(), CredentialState.broken("its certificate expired at " + end)));
    }
    return doubtful;
  }
}
