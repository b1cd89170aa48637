package dev.fleetwarden.domain.access;

import dev.fleetwarden.domain.delivery.LiveObject;
import dev.fleetwarden.domain.delivery.ResourceKind;
import dev.fleetwarden.domain.delivery.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What signed-in people may see and do on one member, at one moment. */
public final class MemberRights {
  /** The kinds that a snapshot must know. */
  public static final Set<ResourceKind> KINDS =
      Stream.concat(EffectiveAccess.KINDS.stream(), Stream.of(ResourceKind.NAMESPACE))
          .collect(Collectors.toUnmodifiableSet());

  private final EffectiveAccess access;
  private final List<LiveObject> namespaces;

  public MemberRights(Snapshot member) {
    access = EffectiveAccess.of(member);
    namespaces =
        member.objects(ResourceKind.NAMESPACE).stream()
            .sorted(Comparator.comparing(LiveObject::key))
            .toList();
  }

  /** The namespaces that the person may {@code get}, which is what makes one their project. */
  public List<LiveObject> projectsOf(Person person) {
    var held =
        access.heldBy(requester(person)).stream()
            .collect(Collectors.groupingBy(Entitlement::namespace));
    return namespaces.stream().filter(each -> mayGet(each.key().name(), held)).toList();
  }

  /** What was granted to the person or their groups, as opposed to everyone who is signed in. */
  public List<Entitlement> grantsOf(Person person) {
    return access.heldBy(new Requester(person.name(), person.groups()));
  }

  public boolean isOfUseTo(Person person) {
    return !grantsOf(person).isEmpty() || !projectsOf(person).isEmpty();
  }

  /**
   * Who can, if the asker may know: that takes the right to put the same question to the member
   * about any one user, which {@code admin} has in its namespace.
   */
  public Optional<List<Entitlement>> whoCan(Question question, Person asker) {
    var requester = requester(asker);
    boolean mayAsk =
        access.allows(requester, review("subjectaccessreviews", new Question.Where.ClusterWide()))
            || (question instanceof Question.OnResource asked
                && asked.where() instanceof Question.Where.In namespace
                && access.allows(requester, review("localsubjectaccessreviews", namespace)));
    return mayAsk ? Optional.of(access.whoCan(question)) : Optional.empty();
  }

  private static Question review(String resource, Question.Where where) {
    return new Question.OnResource(
        "create", "authorization.k8s.io", resource, Optional.empty(), where);
  }

  private static boolean mayGet(String namespace, Map<String, List<Entitlement>> held) {
    var question =
        new Question.OnResource(
            "get", "", "namespaces", Optional.of(namespace), new Question.Where.In(namespace));
    return Stream.of("", namespace)
        .flatMap(scope -> held.getOrDefault(scope, List.of()).stream())
        .flatMap(entitlement -> entitlement.rules().stream())
        .anyMatch(question::isAllowedBy);
  }

  private static Requester requester(Person person) {
    return Requester.withBuiltInGroups(person.name(), person.groups());
  }
}
