package dev.fleetwarden.domain.rbac;

import dev.fleetwarden.domain.delivery.Draft;
import dev.fleetwarden.domain.delivery.LiveObject;
import dev.fleetwarden.domain.delivery.Metadata;
import dev.fleetwarden.domain.delivery.ObjectKey;
import dev.fleetwarden.domain.delivery.Ownership;
import dev.fleetwarden.domain.delivery.Phase;
import dev.fleetwarden.domain.delivery.Plan;
import dev.fleetwarden.domain.delivery.ResourceKind;
import dev.fleetwarden.domain.delivery.Snapshot;
import dev.fleetwarden.domain.fleet.Failure;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Orders the way from what a member grants to what is wanted: revoke, write roles, grant. */
final class RbacPlanner {
  private final Draft draft;
  private final Ownership ownership;
  private final Snapshot observed;

  /** For each role, the bindings that must shrink before it may grow. */
  private final Map<ObjectKey, Set<ObjectKey>> shrinking = new HashMap<>();

  RbacPlanner(Draft draft, Ownership ownership, Snapshot observed) {
    this.draft = draft;
    this.ownership = ownership;
    this.observed = observed;
  }

  Plan plan(Grants wanted) {
    var contested = new HashSet<ObjectKey>();
    wanted.defined().keySet().stream().filter(role -> !draft.claim(role)).forEach(contested::add);

    var granted = new HashSet<ObjectKey>();
    wanted
        .bindings()
        .forEach(
            (key, grant) -> {
              var role = grant.content().role().keyFrom(key.namespace());
              if (!wanted.defined().containsKey(role) && observed.find(role).isEmpty()) {
                draft.fail(
                    key,
                    Failure.Reason.ROLE_NOT_FOUND,
                    role + " does not exist, and the catalog gives no rules for it");
              } else if (draft.claim(key) && !contested.contains(role)) {
                granted.add(key);
                bind(key, grant, role);
              }
            });
    owned(RbacKinds.BINDINGS, granted).forEach(live -> revoke(live, "no longer granted"));

    wanted
        .defined()
        .forEach(
            (key, content) -> {
              if (!contested.contains(key)) {
                define(key, content);
              }
            });
    owned(RbacKinds.ROLES, wanted.defined().keySet())
        .forEach(
            live -> {
              if (wanted.named().contains(live.key())) {
                define(live.key(), RoleContent.allowing(RoleContent.of(live).rules()));
              } else {
                draft.delete(Phase.DEFINE, live, Set.of(), "no longer named");
              }
            });
    return draft.build();
  }

  void revoke(LiveObject live, String why) {
    shrinks(live);
    if (live.metadata().terminating()) {
      // A binding that a finalizer keeps still grants, until it has no subjects.
      draft.update(
          Phase.REVOKE,
          live,
          live.metadata(),
          new BindingContent(BindingContent.of(live).role(), List.of()),
          Set.of());
    }
    draft.delete(Phase.REVOKE, live, Set.of(), why);
  }

  private void bind(ObjectKey key, Grants.Grant grant, ObjectKey role) {
    var wanted = grant.content();
    var live = observed.find(key).orElse(null);
    if (live == null) {
      draft.create(Phase.BIND, key, grant.window().annotate(Metadata.NONE), wanted, Set.of(role));
      return;
    }
    var metadata = grant.window().annotate(live.metadata());
    var current = BindingContent.inEffect(live);
    if (!current.role().equals(wanted.role())) {
      revoke(live, "its role changed");
      if (!live.metadata().terminating()) {
        draft.create(Phase.BIND, key, metadata, wanted, Set.of(role));
      }
      return;
    }
    var kept = current.narrowedTo(wanted);
    var sooner = grant.window().orSooner(Window.of(live.metadata())).annotate(live.metadata());
    // An earlier expiry is a revocation too, and must not wait on the role.
    if (!kept.equals(current) || !sooner.equals(live.metadata())) {
      shrinks(live);
      live = draft.update(Phase.REVOKE, live, sooner, kept, Set.of());
    }
    boolean complete =
        kept.equals(wanted) || new HashSet<>(kept.subjects()).containsAll(wanted.subjects());
    draft.update(Phase.BIND, live, metadata, complete ? kept : wanted, Set.of(role));
  }

  private void define(ObjectKey key, RoleContent content) {
    var bindings = shrinking.getOrDefault(key, Set.of());
    observed
        .find(key)
        .ifPresentOrElse(
            live -> {
              boolean grows = !bindings.isEmpty() && !RoleContent.of(live).covers(content);
              draft.update(
                  Phase.DEFINE, live, live.metadata(), content, grows ? bindings : Set.of());
            },
            () -> draft.create(Phase.DEFINE, key, Metadata.NONE, content, bindings));
  }

  private void shrinks(LiveObject binding) {
    var role = BindingContent.of(binding).role().keyFrom(binding.key().namespace());
    shrinking.computeIfAbsent(role, _ -> new HashSet<>()).add(binding.key());
  }

  private Stream<LiveObject> owned(List<ResourceKind> kinds, Set<ObjectKey> except) {
    return kinds.stream()
        .flatMap(kind -> observed.objects(kind).stream())
        .filter(live -> ownership.owns(live) && !except.contains(live.key()))
        .sorted(Comparator.comparing(LiveObject::key));
  }
}
