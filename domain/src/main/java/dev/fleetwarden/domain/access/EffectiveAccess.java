package dev.fleetwarden.domain.access;

import dev.fleetwarden.domain.delivery.LiveObject;
import dev.fleetwarden.domain.delivery.ResourceKind;
import dev.fleetwarden.domain.delivery.Snapshot;
import dev.fleetwarden.domain.rbac.BindingContent;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.rbac.RoleContent;
import dev.fleetwarden.domain.rbac.Subject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that one member's roles and bindings allow, whoever made them. It decides as Kubernetes' RBAC
 * authorizer does, so an aggregated role counts with the rules that the member gathered into it.
 */
public final class EffectiveAccess {
  /** The kinds that a snapshot must know. */
  public static final Set<ResourceKind> KINDS = RbacKinds.ALL;

  private final Map<Subject, List<Entitlement>> bySubject = new HashMap<>();

  private EffectiveAccess() {}

  public static EffectiveAccess of(Snapshot member) {
    var access = new EffectiveAccess();
    for (var kind : RbacKinds.BINDINGS) {
      member.objects(kind).forEach(binding -> access.add(binding, member));
    }
    return access;
  }

  /** Each subject and binding that allows it, with just the rules that do. */
  public List<Entitlement> whoCan(Question question) {
    return allowing(question, bySubject.values().stream().flatMap(List::stream))
        .sorted(Entitlement.ORDER)
        .toList();
  }

  /** All that the requester may do, through their name or their groups. */
  public List<Entitlement> heldBy(Requester requester) {
    return requester.subjects().stream()
        .flatMap(subject -> heldBy(subject).stream())
        .sorted(Entitlement.ORDER)
        .toList();
  }

  /** Whether the requester may; with no name in the question, on every object. */
  public boolean allows(Requester requester, Question question) {
    boolean named = question instanceof Question.OnResource asked && asked.name().isPresent();
    return allowing(question, heldBy(requester).stream())
        .anyMatch(entitlement -> named || entitlement.resourceNames().isEmpty());
  }

  /**
   * What a subject has here and lacks in {@code other}. Access that only moves from one binding to
   * another is no difference.
   */
  public List<Entitlement> beyond(EffectiveAccess other) {
    var extra = new ArrayList<Entitlement>();
    bySubject.forEach(
        (subject, entitlements) -> {
          var theirs = new HashSet<>(other.heldBy(subject));
          var byNamespace = theirs.stream().collect(Collectors.groupingBy(Entitlement::namespace));
          for (var mine : entitlements) {
            if (!theirs.contains(mine)) {
              var held =
                  Stream.of("", mine.namespace())
                      .distinct()
                      .flatMap(namespace -> byNamespace.getOrDefault(namespace, List.of()).stream())
                      .flatMap(entitlement -> entitlement.rules().stream())
                      .distinct()
                      .toList();
              extra.add(mine.with(Permissions.subtract(mine.rules(), held)));
            }
          }
        });
    return extra.stream()
        .filter(each -> !each.rules().isEmpty())
        .sorted(Entitlement.ORDER)
        .toList();
  }

  private List<Entitlement> heldBy(Subject subject) {
    return bySubject.getOrDefault(subject, List.of());
  }

  private static Stream<Entitlement> allowing(Question question, Stream<Entitlement> candidates) {
    return candidates
        .filter(each -> question.concerns(each.namespace()))
        .map(each -> each.with(each.rules().stream().filter(question::isAllowedBy).toList()))
        .filter(each -> !each.rules().isEmpty());
  }

  private void add(LiveObject binding, Snapshot member) {
    var key = binding.key();
    var content = BindingContent.inEffect(binding);
    var rules =
        member.find(content.role().keyFrom(key.namespace())).stream()
            .flatMap(role -> RoleContent.of(role).rules().stream())
            // A path is in no namespace, so a RoleBinding never grants one.
            .filter(rule -> key.namespace().isEmpty() || rule.nonResourceUrls().isEmpty())
            .collect(Collectors.toUnmodifiableList());
    if (!rules.isEmpty()) {
      for (var subject : new HashSet<>(content.subjects())) {
        bySubject
            .computeIfAbsent(subject, _ -> new ArrayList<>())
            .add(new Entitlement(subject, key, content.role(), rules));
      }
    }
  }
}
