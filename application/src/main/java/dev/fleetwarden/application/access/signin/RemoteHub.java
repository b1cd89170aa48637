package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A hub's sign-in, as a command line reaches it. Every fault is a {@link UserError}. */
public interface RemoteHub extends AutoCloseable {
  BearerToken signIn(String user, String password);

  /** Hands {@code browser} the page to open, and waits for the person to finish there. */
  BearerToken signIn(Consumer<URI> browser);

  /** Nothing if the token no longer stands. */
  Optional<UsableMembers> usableMembers(BearerToken token);

  void revoke(BearerToken token);

  /** Fails if the address, or its certificate, is no good from this computer. */
  void ping();

  @Override
  void close();

  /**
   * Whose a token is, and the members that they may use.
   *
   * @param ownAddresses of those members that have a host of their own
   * @param fleets those in which the person has a grant or a UserGroup
   * @param missed the members of those that the hub could not ask
   * @param complete whether it could ask every member of every fleet
   */
  record UsableMembers(
      String user,
      Instant expiresAt,
      List<MemberId> members,
      Map<MemberId, PublicUrl> ownAddresses,
      List<FleetName> fleets,
      List<MemberId> missed,
      boolean complete) {
    /** Whether a member that is not listed is known to be of no use to the person. */
    public boolean speaksFor(MemberId member) {
      return complete || (fleets.contains(member.fleet()) && !missed.contains(member));
    }
  }
}
