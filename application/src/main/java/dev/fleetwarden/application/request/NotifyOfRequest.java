package dev.fleetwarden.application.request;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.request.AccessPolicy;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Tells a policy's webhook of each step, at least once. Nothing else waits for it. */
public final class NotifyOfRequest {
  private static final Duration TRIED_FOR = Duration.ofHours(24);
  private static final int ATTEMPTS = 5;

  private final RequestStore store;
  private final AccessPolicyDirectory policies;
  private final Webhook webhook;
  private final InstantSource clock;

  /** By UID, the steps that were sent while the hub has not stored that. */
  private final Map<String, Integer> sent = new ConcurrentHashMap<>();

  public NotifyOfRequest(
      RequestStore store, AccessPolicyDirectory policies, Webhook webhook, InstantSource clock) {
    this.store = store;
    this.policies = policies;
    this.webhook = webhook;
    this.clock = clock;
  }

  /**
   * Throws {@link Unavailable}, and is then to be called again later.
   *
   * @param urls gives the address that a Secret of the request's fleet holds
   */
  public void run(StoredRequest stored, Function<String, Optional<String>> urls) {
    var request = stored.request();
    // Only what the leader has dealt with, so that a notification never competes with a grant.
    int count = Math.clamp(stored.audited(), 0, request.steps().size());
    if (!request.genuine() || stored.notified() >= count) {
      return;
    }
    var secret =
        policies.find(request.id().fleet(), request.policy()).flatMap(AccessPolicy::notifySecret);
    if (secret.isEmpty()) {
      return;
    }
    var oldest = clock.instant().minus(TRIED_FOR);
    var steps =
        request.steps().stream()
            .limit(count)
            .skip(Math.max(stored.notified(), sent.getOrDefault(stored.uid(), 0)))
            .filter(step -> step.at().isAfter(oldest))
            .toList();
    if (!steps.isEmpty()) {
      var url =
          urls.apply(secret.get())
              .orElseThrow(
                  () ->
                      new Unavailable("the Secret " + secret.get() + " is missing, or has no url"));
      webhook.post(url, request, steps);
      sent.put(stored.uid(), count);
    }
    record(stored, count);
    sent.remove(stored.uid());
  }

  private void record(StoredRequest seen, int count) {
    var stored = Optional.of(seen);
    for (int left = ATTEMPTS; stored.isPresent(); left--) {
      if (left == 0) {
        throw new Unavailable("the request keeps changing");
      }
      if (store.update(stored.get().told(stored.get().audited(), count)).isPresent()) {
        return;
      }
      stored = store.read(seen.request().id()).filter(found -> found.uid().equals(seen.uid()));
    }
  }
}
