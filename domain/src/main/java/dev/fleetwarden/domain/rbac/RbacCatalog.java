package dev.fleetwarden.domain.rbac;

import dev.fleetwarden.domain.delivery.Amendment;
import dev.fleetwarden.domain.delivery.Draft;
import dev.fleetwarden.domain.delivery.Ownership;
import dev.fleetwarden.domain.delivery.Plan;
import dev.fleetwarden.domain.delivery.Policy;
import dev.fleetwarden.domain.delivery.PolicyKind;
import dev.fleetwarden.domain.delivery.ResourceKind;
import dev.fleetwarden.domain.delivery.Snapshot;
import dev.fleetwarden.domain.fleet.InvalidSpecException;
import dev.fleetwarden.domain.fleet.Violations;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The access that a fleet's selected members are to grant. */
public record RbacCatalog(List<Binding> bindings) implements Policy {
  public static final int MAX_BINDINGS = 2000;
  public static final PolicyKind KIND = new CatalogKind();

  public RbacCatalog {
    bindings = List.copyOf(bindings);
    checkSize(bindings.size());
    checkClashes(bindings);
  }

  /** Lets a reader refuse an oversized catalog before it builds the bindings. */
  public static void checkSize(int count) {
    if (count > MAX_BINDINGS) {
      throw new InvalidSpecException(
          "bindings", "has " + count + " bindings; the limit is " + MAX_BINDINGS);
    }
  }

  @Override
  public Set<ResourceKind> reads() {
    for (var binding : bindings) {
      if (binding.scope() instanceof Scope.Namespaces) {
        return Set.of(ResourceKind.NAMESPACE);
      }
    }
    return Set.of();
  }

  @Override
  public Plan plan(Ownership ownership, Snapshot observed, Instant now) {
    var draft = new Draft(ownership, observed);
    return new RbacPlanner(draft, ownership, observed)
        .plan(Grants.of(bindings, observed, now, draft));
  }

  @Override
  public Optional<Amendment> amending(Policy earlier) {
    return earlier instanceof RbacCatalog catalog
        ? CatalogAmendment.between(catalog, this)
        : Optional.empty();
  }

  @Override
  public Plan planRemovals(Ownership ownership, Snapshot observed, Instant now) {
    var draft = new Draft(ownership, observed);
    var wanted =
        Grants.of(bindings, observed, now, draft).limitedTo(ownership, observed, now, draft);
    return new RbacPlanner(draft, ownership, observed).plan(wanted);
  }

  private static void checkClashes(List<Binding> bindings) {
    var violations = new Violations();
    var byName = new HashMap<String, List<Integer>>();
    var byRole = new HashMap<RoleRef, List<Integer>>();
    for (int i = 0; i < bindings.size(); i++) {
      var binding = bindings.get(i);
      var field = "bindings[" + i + "]";
      var namesakes = byName.computeIfAbsent(binding.name(), _ -> new ArrayList<>());
      var place = binding.scope() instanceof Scope.Cluster ? "cluster-wide" : "in one namespace";
      namesakes.stream()
          .filter(other -> binding.sharesPlaceWith(bindings.get(other)))
          .findFirst()
          .ifPresent(
              other ->
                  violations.add(
                      field + ".name",
                      "\"%s\" is used twice %s, also by bindings[%d]"
                          .formatted(binding.name(), place, other)));
      namesakes.add(i);
      if (binding.rules().isPresent()) {
        var definers = byRole.computeIfAbsent(binding.role(), _ -> new ArrayList<>());
        definers.stream()
            .filter(
                other ->
                    !binding.role().namespaced() || binding.sharesPlaceWith(bindings.get(other)))
            .filter(other -> binding.disputesRoleWith(bindings.get(other)))
            .findFirst()
            .ifPresent(
                other ->
                    violations.add(
                        field + ".rules",
                        "%s has different rules in bindings[%d]".formatted(binding.role(), other)));
        // A ClusterRole has one definition to agree with; a Role may have one for each namespace.
        if (definers.isEmpty() || binding.role().namespaced()) {
          definers.add(i);
        }
      }
    }
    violations.throwIfAny();
  }
}
