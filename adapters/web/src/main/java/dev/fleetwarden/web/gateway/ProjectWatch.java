package dev.fleetwarden.web.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.application.access.MemberChanges;
import dev.fleetwarden.application.access.OpenStreams;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.web.http.Caller;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.WebResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * A watch on a person's projects. One is added when they gain access to it, and deleted when they
 * lose it.
 */
final class ProjectWatch implements WebResponse {
  /** How soon a caller who has hung up is noticed. */
  private static final Duration GLANCE = Duration.ofSeconds(5);

  /** A member's RBAC may change all the time, and each look goes through its namespaces. */
  private static final Duration REST = Duration.ofMillis(100);

  private static final Pattern SECONDS = Pattern.compile("[1-9][0-9]{0,5}");

  private final MemberCall memberCall;
  private final Supplier<List<LiveObject>> source;
  private final MemberChanges.Subscription news;
  private final OpenStreams.Registration registration;
  private final Caller caller;
  private final long deadline;
  private final CountDownLatch ended = new CountDownLatch(1);
  private Map<String, LiveObject> told;

  /** Throws a {@link Refusal} if the person has too many streams. */
  ProjectWatch(
      MemberCall memberCall,
      MemberRelay relay,
      MemberChanges changes,
      Supplier<List<LiveObject>> source,
      List<LiveObject> known) {
    this.memberCall = memberCall;
    this.source = source;
    told = byName(known);
    var limit =
        memberCall
            .call()
            .query()
            .find("timeoutSeconds")
            .filter(SECONDS.asMatchPredicate())
            .map(Long::parseLong)
            .map(Duration::ofSeconds)
            .orElse(Caller.PATIENCE);
    deadline = System.nanoTime() + limit.toNanos();
    news = changes.on(memberCall.member());
    caller = new Caller(memberCall.call(), this::end);
    try {
      registration =
          relay.keepOpen(
              memberCall,
              () -> {
                end();
                caller.abandon();
              });
    } catch (Refusal e) {
      news.close();
      throw e;
    }
  }

  @Override
  public void send(Response response, Callback callback) {
    response
        .getHeaders()
        .put("Content-Type", "application/json")
        .put("Cache-Control", "no-store")
        .put("X-Accel-Buffering", "no");
    try (news;
        registration;
        caller) {
      follow(response);
    } catch (Unavailable _) {
      // The member has gone, which is not the loss of every project. The caller watches anew.
    } catch (IOException e) {
      callback.failed(new EofException(e));
      return;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      callback.failed(e);
      return;
    }
    callback.succeeded();
  }

  private void follow(Response response) throws IOException, InterruptedException {
    caller.write(response, false, UTF_8.encode(events()));
    while (!ended.await(REST.toMillis(), TimeUnit.MILLISECONDS)
        && deadline - System.nanoTime() > 0
        && caller.isPresent()) {
      var events =
          news.await(Duration.ofNanos(Math.min(GLANCE.toNanos(), deadline - System.nanoTime())))
                  && ended.getCount() > 0
              ? events()
              : "";
      if (!events.isEmpty()) {
        caller.write(response, false, UTF_8.encode(events));
      }
    }
  }

  private String events() {
    var now = byName(source.get());
    var lines = new StringBuilder();
    // As it was last seen, since what it has become is no longer this person's to know.
    told.forEach(
        (name, before) -> lines.append(now.containsKey(name) ? "" : event("DELETED", before)));
    now.forEach(
        (name, project) ->
            lines.append(
                project.equals(told.get(name))
                    ? ""
                    : event(told.containsKey(name) ? "MODIFIED" : "ADDED", project)));
    told = now;
    return lines.toString();
  }

  private String event(String type, LiveObject namespace) {
    var project = ProjectJson.of(namespace);
    var object =
        ProjectJson.isTableWanted(memberCall.call())
            ? ProjectJson.table(List.of(project), namespace.version().resourceVersion())
            : project;
    return Json.object().put("type", type).set("object", object) + "\n";
  }

  private void end() {
    ended.countDown();
    news.wake();
  }

  private static Map<String, LiveObject> byName(List<LiveObject> namespaces) {
    var byName = new TreeMap<String, LiveObject>();
    namespaces.forEach(namespace -> byName.put(namespace.key().name(), namespace));
    return byName;
  }
}
