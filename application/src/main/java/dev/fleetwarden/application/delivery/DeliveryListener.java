package dev.fleetwarden.application.delivery;

import dev.fleetwarden.domain.delivery.Outcome;
import dev.fleetwarden.domain.fleet.MemberId;

/** Hears what the engine did. It is called from the engine's threads, so it must not block. */
public interface DeliveryListener {
  /** A policy's outcome has changed. Calls for one policy come in order. */
  default void folded(Outcome outcome) {}

  /** How many objects on the member belong to policies of its fleet that do not exist. */
  default void countedOrphans(MemberId member, int orphans) {}

  /** A write was sent, whatever came of it. */
  default void wrote(WriteRecord write) {}
}
