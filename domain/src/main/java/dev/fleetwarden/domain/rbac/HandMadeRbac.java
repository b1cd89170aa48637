package dev.fleetwarden.domain.rbac;

import dev.fleetwarden.domain.delivery.object.FleetwardenMarks;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.Marks;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.ownership.Manager;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** A cluster's hand-made roles and bindings, as catalog entries that make the same objects. */
public final class HandMadeRbac {
  public static final Set<ResourceKind> KINDS = RbacKinds.WITH_NAMESPACES;

  /** Not among the {@link Manager}s: we serve that API, and its objects may move to a catalog. */
  private static final String K0RDENT = "k0rdent.mirantis.com/managed-by";

  private final Snapshot cluster;
  private final Predicate<PolicyId> replaced;
  private final CatalogBuilder builder = new CatalogBuilder();
  private final SortedMap<ObjectKey, String> leftOut = new TreeMap<>();
  private final SortedSet<ObjectKey> builtIn = new TreeSet<>();
  private final SortedMap<ObjectKey, Manager> unadoptable = new TreeMap<>();
  private final Set<Inclusion> used = new HashSet<>();

  /** Asks for what a manager keeps: by the manager's name, or an object's {@code Kind/name}. */
  public record Inclusion(String word) {
    boolean covers(ObjectKey object, Manager manager) {
      return word.equalsIgnoreCase(object.toString())
          || letters(word).equals(letters(manager.name()));
    }

    private static String letters(String name) {
      return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }
  }

  private HandMadeRbac(Snapshot cluster, Predicate<PolicyId> replaced) {
    this.cluster = cluster;
    this.replaced = replaced;
  }

  /**
   * Sorts the cluster's roles and bindings into those to import and those to leave.
   *
   * @param replaced the catalogs that the import will replace, and whose objects it would revoke if
   *     it left them out
   */
  public static HandMadeRbac in(
      Snapshot cluster, List<Inclusion> inclusions, Predicate<PolicyId> replaced) {
    var found = new HandMadeRbac(cluster, replaced);
    for (var kind : RbacKinds.ALL) {
      cluster.objects(kind).forEach(object -> found.consider(object, inclusions));
    }
    return found;
  }

  public CatalogBuilder builder() {
    return builder;
  }

  /** Why each other role and binding is left out, but for Kubernetes' own. */
  public SortedMap<ObjectKey, String> leftOut() {
    return Collections.unmodifiableSortedMap(leftOut);
  }

  /** Kubernetes' own, which are left out too. */
  public Set<ObjectKey> builtIn() {
    return Collections.unmodifiableSet(builtIn);
  }

  /** What was included, and cannot be adopted here until its manager lets go of it. */
  public SortedMap<ObjectKey, Manager> unadoptable() {
    return Collections.unmodifiableSortedMap(unadoptable);
  }

  public boolean foundAnyFor(Inclusion inclusion) {
    return used.contains(inclusion);
  }

  private void consider(LiveObject object, List<Inclusion> inclusions) {
    var key = object.key();
    var metadata = object.metadata();
    if (Marks.FLEETWARDEN.owner(metadata).filter(replaced).isPresent()) {
      take(object);
      return;
    }
    if (metadata.annotation(FleetwardenMarks.OWNER).isPresent()
        || metadata.labels().get(FleetwardenMarks.FLEET).isPresent()) {
      leftOut.put(key, "managed by Fleetwarden");
      return;
    }
    var manager = Manager.of(object).or(() -> k0rdent(metadata)).orElse(null);
    if (manager == null) {
      take(object);
      return;
    }
    var asking = inclusions.stream().filter(each -> each.covers(key, manager)).toList();
    used.addAll(asking);
    if (!asking.isEmpty()) {
      // With its marks, the manager would know the object again wherever the catalog puts it.
      var unmarked = Manager.withoutMarks(metadata).withoutLabel(K0RDENT);
      if (take(new LiveObject(key, object.version(), unmarked, object.content()))) {
        Manager.of(object).ifPresent(keeper -> unadoptable.put(key, keeper));
      }
    } else if (manager.isKubernetes()) {
      builtIn.add(key);
    } else {
      leftOut.put(key, manager.toString());
    }
  }

  private boolean take(LiveObject object) {
    try {
      futility(object)
          .or(() -> CatalogBuilder.objection(object))
          .ifPresentOrElse(why -> leftOut.put(object.key(), why), () -> builder.add(object));
    } catch (InvalidSpecException e) {
      leftOut.put(object.key(), "a catalog cannot state it: " + e.getMessage());
    }
    return !leftOut.containsKey(object.key());
  }

  private Optional<String> futility(LiveObject object) {
    var namespace = object.key().namespace();
    if (object.metadata().terminating()) {
      return Optional.of("being deleted");
    }
    if (cluster
        .find(ObjectKey.of(ResourceKind.NAMESPACE, namespace))
        .filter(home -> home.metadata().terminating())
        .isPresent()) {
      return Optional.of("its namespace is being deleted");
    }
    if (!(object.content() instanceof BindingContent binding)) {
      return Optional.empty();
    }
    if (binding.subjects().isEmpty()) {
      return Optional.of("it has no subject");
    }
    return cluster.find(binding.role().keyFrom(namespace)).isEmpty()
        ? Optional.of("its role does not exist")
        : Optional.empty();
  }

  private static Optional<Manager> k0rdent(Metadata metadata) {
    return metadata.labels().get(K0RDENT).map(_ -> new Manager("k0rdent", "the label " + K0RDENT));
  }
}
