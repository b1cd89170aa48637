package dev.fleetwarden.application.access;

import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.gateway.RequestInfo;
import dev.fleetwarden.domain.fleet.MemberId;
import java.util.Optional;

/** Hears of each request to the gateway, passed on or refused. */
public interface GatewayAudit {
  /** It is called on the request's path, so it must not wait for anything. */
  void record(Event event);

  /**
   * A request and its answer.
   *
   * @param person nobody if the caller is not signed in
   * @param address where the connection came from
   * @param member none if the address could not be read
   * @param refusal why the gateway itself said no
   * @param auditId the request's ID in the member's own audit log
   */
  record Event(
      Optional<Person> person,
      String address,
      Optional<MemberId> member,
      RequestInfo request,
      int status,
      Stage stage,
      Optional<String> refusal,
      Optional<String> auditId) {}

  /** A stream has two events, and any other request one. */
  enum Stage {
    ANSWERED,
    STREAM_STARTED,
    STREAM_ENDED
  }
}
