package dev.fleetwarden.domain.certificate;

import dev.fleetwarden.domain.fleet.Readiness;
import java.time.Instant;
import java.util.Optional;

/** What a lease does about its signing request. */
public sealed interface PetitionMove {
  record Approve() implements PetitionMove {}

  /** Take back what is there, if anything is, and make the request anew. */
  record Resubmit() implements PetitionMove {}

  record Collect() implements PetitionMove {}

  /** Until the request changes, or at the latest until the moment given. */
  record Wait(Readiness readiness, Optional<Instant> until) implements PetitionMove {}

  /** Start again with a new key. */
  record GiveUp() implements PetitionMove {}
}
