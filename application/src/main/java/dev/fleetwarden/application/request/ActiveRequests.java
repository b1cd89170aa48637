package dev.fleetwarden.application.request;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.fleet.MemberId;
import java.time.InstantSource;
import java.util.List;

/** Says under which requests a person acts on a member. It works from memory. */
public record ActiveRequests(RequestDirectory requests, InstantSource clock) {
  /** Their names, in order. */
  public List<String> of(String user, MemberId member) {
    var now = clock.instant();
    List<StoredRequest> open;
    try {
      open = requests.openOf(user);
    } catch (Unavailable _) {
      // The hub's key is gone, so none is genuine.
      return List.of();
    }
    return open.stream()
        .map(StoredRequest::request)
        .filter(request -> request.member().equals(member) && request.isActiveAt(now))
        .map(request -> request.id().name())
        .sorted()
        .toList();
  }
}
