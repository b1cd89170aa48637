package dev.fleetwarden.hub.request;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.fleetwarden.api.delivery.Intents;
import dev.fleetwarden.api.request.AccessPolicies;
import dev.fleetwarden.api.request.AccessPolicyResource;
import dev.fleetwarden.application.request.AccessPolicyDirectory;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.request.AccessPolicy;
import dev.fleetwarden.domain.validation.Violations;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.watch.WatchCache;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;

/** The hub's AccessPolicies, kept by a watch. */
public final class CachedAccessPolicies implements AccessPolicyDirectory, Service {
  private final WatchCache<AccessPolicyResource> cache;

  /** By the identity of the cached object, so that each version is mapped once. */
  private final LoadingCache<AccessPolicyResource, Optional<AccessPolicy>> mapped =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(CachedAccessPolicies::inEffect));

  public CachedAccessPolicies(WatchCaches caches) {
    cache = caches.of(AccessPolicyResource.class);
  }

  @Override
  public List<AccessPolicy> all() {
    return cache.list().stream().flatMap(each -> mapped.getUnchecked(each).stream()).toList();
  }

  @Override
  public Optional<AccessPolicy> find(FleetName fleet, String name) {
    return cache.get(fleet.value(), name).flatMap(mapped::getUnchecked);
  }

  @Override
  public boolean exists(FleetName fleet, String name) {
    var key = new ObjectName(fleet.value(), name);
    return cache.exists(key) && cache.get(key).filter(HasMetadata::isMarkedForDeletion).isEmpty();
  }

  @Override
  public List<PolicyId> invalid() {
    return cache.list().stream()
        .filter(each -> !each.isMarkedForDeletion() && mapped.getUnchecked(each).isEmpty())
        .map(Intents::idOf)
        .toList();
  }

  @Override
  public void start() {
    // The watch began with the first look at its cache.
  }

  @Override
  public boolean isReady() {
    return cache.isSynced();
  }

  @Override
  public void close() {
    // The cache is shared, and closed by its owner.
  }

  private static Optional<AccessPolicy> inEffect(AccessPolicyResource resource) {
    return resource.isMarkedForDeletion()
        ? Optional.empty()
        : Violations.ifValid(() -> AccessPolicies.toPolicy(resource));
  }
}
