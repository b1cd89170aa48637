package dev.fleetwarden.application.request;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.request.AccessRequest;
import dev.fleetwarden.domain.request.RequestRefused;
import java.util.Locale;

/**
 * Approves, denies and revokes, for a signed-in person. Any replica may: a write rests on the
 * version that was read, so of two answers at once the second is judged after the first.
 */
public final class AnswerRequest {
  private static final int ATTEMPTS = 20;

  private final RequestStore store;
  private final RequestContexts contexts;

  /** What a person can do to a request. */
  public enum Answer {
    APPROVE,
    DENY,
    REVOKE;

    /** As in commands and in paths. */
    public String verb() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public AnswerRequest(RequestStore store, RequestContexts contexts) {
    this.store = store;
    this.contexts = contexts;
  }

  /**
   * Throws {@link RequestRefused}.
   *
   * @param seen from memory, so that the usual answer costs the hub one write and no read
   */
  public StoredRequest run(StoredRequest seen, Person person, Answer answer, String note) {
    var id = seen.request().id();
    var stored = seen;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      // What memory holds may be old, so only a write can confirm it.
      boolean confirmed = attempt > 0;
      try {
        var next = decide(stored.request(), person, answer, note);
        if (!next.equals(stored.request())) {
          var written = store.update(stored.with(next));
          if (written.isPresent()) {
            return written.get();
          }
        } else if (confirmed) {
          return stored;
        }
      } catch (RequestRefused e) {
        if (confirmed) {
          throw e;
        }
      }
      stored = store.read(id).orElseThrow(() -> ViewRequests.notFound(id.name()));
    }
    throw new Unavailable("The request " + id + " keeps changing; try again");
  }

  private AccessRequest decide(AccessRequest request, Person signedIn, Answer answer, String note) {
    var moment = contexts.now();
    var context = moment.of(request);
    var person = moment.asLastAsserted(signedIn);
    return switch (answer) {
      case APPROVE -> request.approve(person, note, context);
      case DENY -> request.deny(person, note, context);
      case REVOKE -> request.revoke(person, note, context);
    };
  }
}
