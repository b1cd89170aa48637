package dev.fleetwarden.hub.request;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.Conditions;
import dev.fleetwarden.api.request.AccessRequestResource;
import dev.fleetwarden.api.request.AccessRequestStatus;
import dev.fleetwarden.api.request.AccessRequests;
import dev.fleetwarden.application.request.RequestDirectory;
import dev.fleetwarden.application.request.RequestStore;
import dev.fleetwarden.application.request.StoredRequest;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.digest.Digests;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.request.AccessRequest;
import dev.fleetwarden.domain.request.RequestId;
import dev.fleetwarden.domain.request.RequestState;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.domain.validation.Violations;
import dev.fleetwarden.hub.runtime.SystemNamespace;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.ListQuery;
import dev.fleetwarden.kubeclient.watch.Lister;
import dev.fleetwarden.kubeclient.watch.WatchCache;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hub's AccessRequests: read from a watch, and written by any replica. */
public final class HubRequests implements RequestStore, RequestDirectory, Service {
  /** A digest of the requester's name, which itself may be no label value. */
  private static final String REQUESTER = "fleetwarden.dev/requester";

  private final KubeConnection hub;
  private final WatchCache<AccessRequestResource> cache;
  private final RequestSigner signer;
  private final InstantSource clock;

  /** Each request that is recorded as open, with its requester. */
  private final Map<ObjectName, String> open = new ConcurrentHashMap<>();

  private final Set<FleetName> fleets = ConcurrentHashMap.newKeySet();

  /** By the identity of the cached object, so that each version is verified once. */
  private final Cache<AccessRequestResource, Decoded> decoded =
      CacheBuilder.newBuilder().weakKeys().build();

  private volatile boolean listed;

  private record Decoded(String key, Optional<StoredRequest> request) {}

  public HubRequests(WatchCaches caches, SystemNamespace system, InstantSource clock) {
    this.hub = caches.connection().unfenced();
    this.cache = caches.of(AccessRequestResource.class);
    this.signer = new RequestSigner(caches, system.name());
    this.clock = clock;
    cache.onChange(this::index);
    cache.onSynced(() -> listed = true);
  }

  @Override
  public Optional<StoredRequest> find(RequestId id) {
    return cache.get(nameOf(id)).flatMap(this::decode);
  }

  @Override
  public List<StoredRequest> all() {
    return decode(cache.list().stream());
  }

  @Override
  public List<StoredRequest> open() {
    return decode(open.keySet().stream().flatMap(name -> cache.get(name).stream()));
  }

  @Override
  public List<StoredRequest> openOf(String requester) {
    return decode(
        open.entrySet().stream()
            .filter(each -> each.getValue().equals(requester))
            .flatMap(each -> cache.get(each.getKey()).stream()));
  }

  @Override
  public Set<FleetName> fleets() {
    return Set.copyOf(fleets);
  }

  @Override
  public void onChange(Consumer<RequestId> listener) {
    cache.onKey(name -> listener.accept(idOf(name)));
  }

  @Override
  public Optional<StoredRequest> reserve(AccessRequest request) {
    var resource = resourceOf(request);
    resource.getMetadata().setLabels(Map.of(REQUESTER, Digests.of(request.requester().name())));
    return ask(() -> ApiFailures.unlessRefused(hub.client().resource(resource)::create, 409))
        .flatMap(this::keep);
  }

  @Override
  public Optional<StoredRequest> update(StoredRequest next) {
    var resource = resourceOf(next.request());
    resource.getMetadata().setUid(next.uid());
    resource.getMetadata().setResourceVersion(next.version());
    resource.setStatus(statusOf(next, null));
    if (next.request().genuine()) {
      resource.setStatus(statusOf(next, RequestSigner.sign(ask(signer::key), resource)));
    }
    var target = hub.client().resource(resource);
    return ask(() ->
            ApiFailures.unlessRefused(() -> ApiFailures.unlessAbsent(target::updateStatus), 409))
        .flatMap(Function.identity())
        .flatMap(this::keep);
  }

  @Override
  public Optional<StoredRequest> read(RequestId id) {
    return ask(() -> hub.client().get(AccessRequestResource.class, id.fleet().value(), id.name()))
        .flatMap(this::keep);
  }

  @Override
  public List<StoredRequest> readAllOf(FleetName fleet, String requester) {
    var query =
        ListQuery.of(AccessRequestResource.class)
            .in(fleet.value())
            .labels(REQUESTER + "=" + Digests.of(requester));
    return decode(ask(() -> Lister.matching(hub, AccessRequestResource.class, query)).stream());
  }

  @Override
  public void remove(StoredRequest request) {
    var resource = resourceOf(request.request());
    resource.getMetadata().setUid(request.uid());
    var _ = ask(() -> ApiFailures.unlessRefused(() -> hub.client().delete(resource), 409));
  }

  @Override
  public void start() {
    // The watches began with the first look at their caches.
  }

  @Override
  public boolean isReady() {
    return listed;
  }

  @Override
  public void close() {
    // The caches are shared, and closed by their owner.
  }

  /** Empty for one that is being deleted, or whose spec the hub would not have written. */
  Optional<StoredRequest> decode(AccessRequestResource resource) {
    return decode(resource, ask(signer::key));
  }

  private Optional<StoredRequest> decode(AccessRequestResource resource, String key) {
    var known = decoded.getIfPresent(resource);
    if (known == null || !known.key().equals(key)) {
      var request =
          Violations.ifValid(
              () -> AccessRequests.toRequest(resource, RequestSigner.verifies(key, resource)));
      known =
          new Decoded(
              key,
              request.filter(_ -> !resource.isMarkedForDeletion()).map(it -> stored(it, resource)));
      decoded.put(resource, known);
    }
    return known.request();
  }

  static ObjectName nameOf(RequestId id) {
    return new ObjectName(id.fleet().value(), id.name());
  }

  static RequestId idOf(ObjectName name) {
    return new RequestId(new FleetName(name.namespace()), name.name());
  }

  private List<StoredRequest> decode(Stream<AccessRequestResource> resources) {
    var all = resources.toList();
    if (all.isEmpty()) {
      // A hub that has no request needs no key.
      return List.of();
    }
    var key = ask(signer::key);
    return all.stream().flatMap(each -> decode(each, key).stream()).toList();
  }

  /** This also wakes our own controller, without waiting for the watch. */
  private Optional<StoredRequest> keep(AccessRequestResource answer) {
    cache.wrote(answer);
    // The listeners may be told on another thread, after the caller's next look.
    index(null, answer);
    return decode(answer);
  }

  private synchronized void index(
      @Nullable AccessRequestResource before, @Nullable AccessRequestResource after) {
    var name = ObjectName.ofEither(before, after);
    cache
        .get(name)
        .filter(HubRequests::isRecordedAsOpen)
        .map(resource -> resource.getSpec().requester())
        .ifPresentOrElse(requester -> open.put(name, requester), () -> open.remove(name));
    fleets.add(new FleetName(name.namespace()));
  }

  private static boolean isRecordedAsOpen(AccessRequestResource resource) {
    return Optional.ofNullable(resource.getStatus())
        .map(AccessRequestStatus::state)
        .flatMap(state -> Words.constant(RequestState.class, state))
        .filter(RequestState::isOpen)
        .isPresent();
  }

  private static StoredRequest stored(AccessRequest request, AccessRequestResource resource) {
    var status = Optional.ofNullable(resource.getStatus());
    return new StoredRequest(
        request,
        resource.getMetadata().getUid(),
        resource.getMetadata().getResourceVersion(),
        Conditions.current(resource),
        status.map(AccessRequestStatus::audited).orElse(0),
        status.map(AccessRequestStatus::notified).orElse(0));
  }

  private AccessRequestStatus statusOf(StoredRequest next, @Nullable String signature) {
    var request = next.request();
    var before = cache.get(nameOf(request.id()));
    long generation = before.map(Api::generationOf).orElse(1L);
    return new AccessRequestStatus(
        generation,
        request.state().toString(),
        request.expiresAt().map(Instant::toString).orElse(null),
        AccessRequests.toEntries(request),
        signature,
        next.audited(),
        next.notified(),
        Conditions.of(
            next.readiness(),
            generation,
            before.map(AccessRequestResource::getStatus).orElse(null),
            clock.instant()));
  }

  private static AccessRequestResource resourceOf(AccessRequest request) {
    var id = request.id();
    var resource = ObjectName.named(new AccessRequestResource(), id.fleet().value(), id.name());
    resource.setSpec(AccessRequests.toSpec(request));
    return resource;
  }

  private static <R> R ask(Supplier<R> call) {
    try {
      return call.get();
    } catch (KubernetesClientException e) {
      throw new Unavailable("Cannot reach the hub's requests: " + ApiFailures.message(e), e);
    }
  }
}
