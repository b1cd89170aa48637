package dev.fleetwarden.application.request;

import dev.fleetwarden.application.access.GroupDirectory;
import dev.fleetwarden.application.access.signin.SessionStore;
import dev.fleetwarden.application.lock.LockDirectory;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.signin.SealedAssertion;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.request.AccessRequest;
import dev.fleetwarden.domain.request.People;
import dev.fleetwarden.domain.request.RequestContext;
import dev.fleetwarden.domain.request.RequestTarget;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers what a decision on a request rests on. It works from memory. */
public record RequestContexts(
    AccessPolicyDirectory policies,
    RequestTargets targets,
    GroupDirectory groups,
    LockDirectory locks,
    SessionStore sessions,
    InstantSource clock) {

  /** For the decisions of one call, which share one look at the clock and at the sign-ins. */
  Moment now() {
    return new Moment();
  }

  final class Moment {
    final Instant now = clock.instant();

    private final Map<MemberId, Optional<RequestTarget>> members = new HashMap<>();
    private @Nullable Map<String, SealedAssertion> latest;

    RequestContext of(AccessRequest request) {
      return of(request.member(), request.policy());
    }

    RequestContext of(MemberId member, String policyName) {
      return RequestContext.of(
          policies.find(member.fleet(), policyName),
          policies.exists(member.fleet(), policyName),
          members.computeIfAbsent(member, targets::find),
          people(member.fleet()),
          now);
    }

    People people(FleetName fleet) {
      return new People() {
        @Override
        public boolean isLocked(String user) {
          return locks.isLocked(fleet, user);
        }

        @Override
        public Person current(Person recorded, Instant since) {
          return groups.current().in(fleet, asLastAsserted(recorded, since));
        }
      };
    }

    /** Someone who acts now, through a sign-in that may not be their latest. */
    Person asLastAsserted(Person person) {
      return asLastAsserted(person, Instant.MIN);
    }

    private Person asLastAsserted(Person recorded, Instant since) {
      return Optional.ofNullable(latest().get(recorded.name()))
          .filter(word -> !word.given().isBefore(since))
          .map(SealedAssertion::person)
          .orElse(recorded);
    }

    /** A provider's latest word for a person counts, through whichever sign-in it came. */
    private Map<String, SealedAssertion> latest() {
      if (latest == null) {
        latest =
            sessions.all().stream()
                .map(Session::sealedAssertion)
                .collect(
                    Collectors.toMap(
                        word -> word.person().name(),
                        word -> word,
                        BinaryOperator.maxBy(Comparator.comparing(SealedAssertion::given))));
      }
      return latest;
    }
  }
}
