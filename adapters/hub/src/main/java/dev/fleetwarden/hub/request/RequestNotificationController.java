package dev.fleetwarden.hub.request;

import dev.fleetwarden.api.request.AccessPolicyResource;
import dev.fleetwarden.api.request.AccessRequestResource;
import dev.fleetwarden.application.request.NotifyOfRequest;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.time.Backoff;
import dev.fleetwarden.kubeclient.control.Controller;
import dev.fleetwarden.kubeclient.control.ControllerOptions;
import dev.fleetwarden.kubeclient.control.Events;
import dev.fleetwarden.kubeclient.control.Reconciliation;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.resource.SecretValues;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the notifications of requests, on a queue of its own so that a chat holds up no grant. */
public final class RequestNotificationController extends Controller<AccessRequestResource> {
  private static final Logger LOG = LoggerFactory.getLogger(RequestNotificationController.class);
  private static final Backoff RETRIES = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5));

  private final HubRequests requests;
  private final NotifyOfRequest notify;
  private final Events events;

  public RequestNotificationController(
      WatchCaches caches, HubRequests requests, NotifyOfRequest notify, Events events) {
    super(caches, ControllerOptions.of(AccessRequestResource.class).withBackoff(RETRIES));
    this.requests = requests;
    this.notify = notify;
    this.events = events;
  }

  @Override
  protected List<Future<?>> prerequisites() {
    return List.of(caches.of(AccessPolicyResource.class).synced());
  }

  @Override
  protected Next reconcile(Reconciliation<AccessRequestResource> pass) {
    try {
      var stored = requests.decode(pass.object()).orElse(null);
      if (stored != null && stored.notified() < stored.audited()) {
        // A policy that is mended brings another pass.
        var policy = new ObjectName(pass.name().namespace(), stored.request().policy());
        var _ = pass.read(caches.of(AccessPolicyResource.class), policy);
        notify.run(
            stored, name -> pass.secret(name).flatMap(secret -> SecretValues.text(secret, "url")));
      }
      return Next.REST;
    } catch (Unavailable e) {
      if (!caches.connection().isClosed()) {
        LOG.warn("Cannot notify of AccessRequest {}: {}", pass.name(), e.getMessage());
        events.warning(pass.object(), "NotificationFailed", "Trying again: " + e.getMessage());
      }
      return Next.RETRY;
    }
  }
}
