package dev.fleetwarden.hub.certificate.join;

import dev.fleetwarden.application.certificate.CallFailed;
import dev.fleetwarden.hub.certificate.KubeCalls;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.TypedClient;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Writes to one cluster, and remembers how to take each write back. */
final class UndoLog {
  private final TypedClient cluster;
  private final Deque<Entry> entries = new ArrayDeque<>();

  private record Entry(HasMetadata object, boolean created, Runnable undo) {}

  UndoLog(TypedClient cluster) {
    this.cluster = cluster;
  }

  /** Makes the object, or merges its fields into the one that is there. */
  <T extends HasMetadata> T put(T object) {
    var target = cluster.resource(object);
    var before = KubeCalls.of(target::get);
    if (before == null) {
      return send(target::create, new Entry(object, true, () -> cluster.delete(object)));
    }
    var back = TypedClient.undoOf(target, object, before);
    return send(
        () -> KubeCalls.merge(cluster, object),
        new Entry(object, false, () -> ApiFailures.unlessAbsent(back)));
  }

  void delete(Class<? extends HasMetadata> type, String namespace, String name) {
    var before = KubeCalls.of(() -> cluster.get(type, namespace, name)).orElse(null);
    if (before != null) {
      before.getMetadata().setUid(null);
      before.getMetadata().setResourceVersion(null);
      before.getMetadata().setManagedFields(List.of());
      entries.push(new Entry(before, false, () -> KubeCalls.create(cluster, before)));
      KubeCalls.run(() -> cluster.delete(before));
    }
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /** Takes back every write, the last first. One failure stops no other. */
  void undo() {
    undo(_ -> true);
  }

  /** Deletes the objects that were made, and leaves those that were changed. */
  void deleteCreated() {
    undo(Entry::created);
  }

  private void undo(Predicate<Entry> which) {
    var left = new ArrayList<String>();
    while (!entries.isEmpty()) {
      var entry = entries.pop();
      try {
        if (which.test(entry)) {
          KubeCalls.run(entry.undo());
        }
      } catch (CallFailed e) {
        var name = entry.object().getPlural() + "/" + entry.object().getMetadata().getName();
        left.add(name + " (" + e.getMessage() + ")");
      }
    }
    if (!left.isEmpty()) {
      throw CallFailed.because(String.join(", ", left));
    }
  }

  /** A write with no answer may have been stored all the same. */
  private <T> T send(Supplier<T> write, Entry entry) {
    entries.push(entry);
    try {
      return write.get();
    } catch (KubernetesClientException e) {
      if (e.getCode() >= 400 && e.getCode() < 500) {
        entries.pop();
      }
      throw new CallFailed(ApiFailures.classify(e));
    }
  }
}
