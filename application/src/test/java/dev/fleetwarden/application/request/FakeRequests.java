package dev.fleetwarden.application.request;

import dev.fleetwarden.application.access.signin.FakeRemote;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.request.AccessRequest;
import dev.fleetwarden.domain.request.RequestId;
import dev.fleetwarden.domain.request.RequestStep;
import dev.fleetwarden.domain.status.Readiness;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The hub's requests in memory, which conflict and fail as the real ones do. */
public final class FakeRequests extends FakeRemote implements RequestStore, RequestDirectory {
  private final Map<RequestId, StoredRequest> stored = new ConcurrentHashMap<>();
  private final List<Consumer<RequestId>> listeners = new CopyOnWriteArrayList<>();
  private final AtomicLong versions = new AtomicLong();

  /** Deletes the request and makes it again, as a restore does. */
  public void restore(AccessRequest request, boolean withStatus) {
    var copy = history(request, withStatus ? request.steps() : List.of());
    stored.put(request.id(), fresh(copy));
    announce(request.id());
  }

  @Override
  public Optional<StoredRequest> reserve(AccessRequest request) {
    return call(
        "reserve",
        () -> {
          var reserved = fresh(history(request, List.of()));
          if (stored.putIfAbsent(request.id(), reserved) != null) {
            return Optional.empty();
          }
          announce(request.id());
          return Optional.of(reserved);
        });
  }

  @Override
  public Optional<StoredRequest> update(StoredRequest next) {
    var id = next.request().id();
    return call(
        "update",
        () -> {
          var written =
              new StoredRequest(
                  next.request(),
                  next.uid(),
                  version(),
                  next.readiness(),
                  next.audited(),
                  next.notified());
          var basis = find(id).filter(known -> known.version().equals(next.version()));
          if (basis.isEmpty() || !stored.replace(id, basis.get(), written)) {
            return Optional.empty();
          }
          announce(id);
          return Optional.of(written);
        });
  }

  @Override
  public Optional<StoredRequest> read(RequestId id) {
    return call("read", () -> find(id));
  }

  @Override
  public List<StoredRequest> readAllOf(FleetName fleet, String requester) {
    return call(
        "readAllOf",
        () ->
            all().stream()
                .filter(each -> each.request().id().fleet().equals(fleet))
                .filter(each -> each.request().requester().name().equals(requester))
                .toList());
  }

  @Override
  public void remove(StoredRequest request) {
    var id = request.request().id();
    call(
        "remove",
        () -> stored.computeIfPresent(id, (_, it) -> it.uid().equals(request.uid()) ? null : it));
    announce(id);
  }

  @Override
  public Optional<StoredRequest> find(RequestId id) {
    return Optional.ofNullable(stored.get(id));
  }

  @Override
  public List<StoredRequest> all() {
    return List.copyOf(stored.values());
  }

  @Override
  public Set<FleetName> fleets() {
    return stored.keySet().stream().map(RequestId::fleet).collect(Collectors.toSet());
  }

  @Override
  public List<StoredRequest> open() {
    return all().stream()
        .filter(each -> !each.request().steps().isEmpty() && each.request().state().isOpen())
        .toList();
  }

  @Override
  public List<StoredRequest> openOf(String requester) {
    return open().stream()
        .filter(each -> each.request().requester().name().equals(requester))
        .toList();
  }

  @Override
  public void onChange(Consumer<RequestId> listener) {
    listeners.add(listener);
  }

  private void announce(RequestId id) {
    listeners.forEach(listener -> listener.accept(id));
  }

  private StoredRequest fresh(AccessRequest request) {
    var unseen = new Readiness(Readiness.State.RECONCILING, "Pending", "Not seen yet");
    return new StoredRequest(request, "uid-" + version(), version(), unseen, 0, 0);
  }

  private String version() {
    return Long.toString(versions.incrementAndGet());
  }

  private static AccessRequest history(AccessRequest it, List<RequestStep> steps) {
    return new AccessRequest(
        it.id(), it.policy(), it.requester(), it.requestedAt(), it.terms(), steps, false);
  }
}
