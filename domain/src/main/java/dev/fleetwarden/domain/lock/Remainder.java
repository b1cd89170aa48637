package dev.fleetwarden.domain.lock;

import dev.fleetwarden.domain.access.Entitlement;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.rbac.RoleRef;
import dev.fleetwarden.domain.rbac.Subject;
import java.util.Optional;

/**
 * What one binding on a member leaves to somebody who is locked, and has a credential of their own.
 *
 * @param bypass how it lets them get round the lock, as a verb phrase
 */
public record Remainder(
    Subject subject, ObjectKey binding, RoleRef role, Reach reach, Optional<String> bypass) {

  /** From least to most. */
  public enum Reach {
    NOTHING,
    READ,
    READ_SECRETS,
    BYPASS
  }

  static Remainder of(Entitlement held) {
    var bypass = AdmissionBlindSpots.bypassThrough(held);
    var reach =
        bypass.isPresent()
            ? Reach.BYPASS
            : AdmissionBlindSpots.letsReadSecrets(held)
                ? Reach.READ_SECRETS
                : AdmissionBlindSpots.letsRead(held) ? Reach.READ : Reach.NOTHING;
    return new Remainder(held.subject(), held.binding(), held.role(), reach, bypass);
  }

  /** To follow "could". */
  public String words() {
    return switch (reach) {
      case NOTHING -> "do nothing";
      case READ -> "read";
      case READ_SECRETS -> "read, Secrets included";
      case BYPASS -> "get round the lock: " + bypass.orElseThrow();
    };
  }
}
