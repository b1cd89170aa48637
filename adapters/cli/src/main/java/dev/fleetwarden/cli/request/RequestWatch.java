package dev.fleetwarden.cli.request;

import dev.fleetwarden.application.request.RemoteRequests;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.time.Backoff;
import java.time.Duration;
import java.util.function.Predicate;

/** Follows one request, and tells of each change. */
final class RequestWatch {
  private static final Backoff OUTAGE = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(5));
  private static final int RETRIES = 15;

  private RequestWatch() {}

  /** A wait may last an hour, and so outlasts a minute in which the hub restarts. */
  static RemoteRequests.Summary follow(
      RemoteRequests hub,
      RemoteRequests.Summary first,
      Predicate<RemoteRequests.Summary> isOver,
      Terminal terminal)
      throws InterruptedException {
    var request = first;
    int failures = 0;
    while (!isOver.test(request)) {
      try {
        var told = RequestText.standing(request);
        request = hub.awaitNews(request);
        failures = 0;
        if (!RequestText.standing(request).equals(told)) {
          terminal.note(RequestText.standing(request));
        }
      } catch (Unavailable e) {
        if (++failures > RETRIES) {
          throw e;
        }
        Thread.sleep(OUTAGE.after(failures));
      }
    }
    return request;
  }
}
