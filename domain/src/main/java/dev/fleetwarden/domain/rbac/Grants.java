package dev.fleetwarden.domain.rbac;

import dev.fleetwarden.domain.delivery.Draft;
import dev.fleetwarden.domain.delivery.ObjectKey;
import dev.fleetwarden.domain.delivery.Ownership;
import dev.fleetwarden.domain.delivery.Snapshot;
import dev.fleetwarden.domain.fleet.Failure;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A catalog spelled out for one member at one moment.
 *
 * @param named every role that the catalog names, whether or not it gives the rules
 */
record Grants(
    Map<ObjectKey, Grant> bindings, Map<ObjectKey, RoleContent> defined, Set<ObjectKey> named) {
  record Grant(BindingContent content, Window window) {}

  static Grants none() {
    return new Grants(new LinkedHashMap<>(), new LinkedHashMap<>(), new LinkedHashSet<>());
  }

  static Grants of(List<Binding> entries, Snapshot observed, Instant now, Draft draft) {
    var grants = none();
    var definers = new HashMap<ObjectKey, Binding>();
    for (var entry : entries) {
      entry.window().nextChangeAfter(now).ifPresent(draft::changesAt);
      if (!entry.role().namespaced()) {
        grants.name(entry.role().keyFrom(""), entry, definers);
      }
      var grant = new Grant(new BindingContent(entry.role(), entry.subjects()), entry.window());
      for (var key : entry.keysIn(observed)) {
        // Selectors can make entries meet on a member, where no check of the spec could tell.
        if (entry.role().namespaced()
            && !grants.name(entry.role().keyFrom(key.namespace()), entry, definers)) {
          draft.fail(
              key,
              Failure.Reason.CONFLICT,
              "an earlier binding of this catalog gives " + entry.role() + " other rules here");
        } else if (entry.window().isOpenAt(now)
            && grants.bindings.putIfAbsent(key, grant) != null) {
          draft.fail(
              key,
              Failure.Reason.CONFLICT,
              "two bindings of this name select this namespace; the first holds");
        }
      }
    }
    return grants;
  }

  /** These grants, less whatever the member does not grant already. */
  Grants limitedTo(Ownership ownership, Snapshot observed, Instant now, Draft draft) {
    var limited = none();
    limited.named.addAll(named);
    defined.forEach(
        (key, wanted) ->
            observed
                .find(key)
                .filter(ownership::owns)
                .ifPresent(
                    live -> limited.defined.put(key, RoleContent.of(live).narrowedTo(wanted))));
    bindings.forEach(
        (key, wanted) -> {
          var live = observed.find(key).filter(ownership::owns).orElse(null);
          var role = wanted.content().role();
          var roleKey = role.keyFrom(key.namespace());
          boolean roleLost = defined.containsKey(roleKey) && !limited.defined.containsKey(roleKey);
          if (live != null && !roleLost && BindingContent.of(live).role().equals(role)) {
            var window = wanted.window().orSooner(Window.of(live.metadata()));
            window.nextChangeAfter(now).ifPresent(draft::changesAt);
            if (window.isOpenAt(now)) {
              limited.bindings.put(
                  key, new Grant(BindingContent.of(live).narrowedTo(wanted.content()), window));
            }
          }
        });
    return limited;
  }

  /** Notes the role; false if an earlier entry gave it other rules. */
  private boolean name(ObjectKey role, Binding entry, Map<ObjectKey, Binding> definers) {
    named.add(role);
    if (entry.rules().isEmpty()) {
      return true;
    }
    var first = definers.putIfAbsent(role, entry);
    if (first == null) {
      defined.put(role, RoleContent.allowing(entry.rules().get()));
    }
    return first == null || !first.disputesRoleWith(entry);
  }
}
