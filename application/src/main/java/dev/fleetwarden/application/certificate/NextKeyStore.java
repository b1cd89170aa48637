package dev.fleetwarden.application.certificate;

import dev.fleetwarden.domain.certificate.Rotation;
import java.util.Optional;

/** Keeps the key of a rotation under way, so that the rotation outlives the process. */
public interface NextKeyStore {
  record NextKey(Rotation rotation, KeyedRequest key) {}

  Optional<NextKey> find();

  /** Fails as stale if there is one already. */
  void save(NextKey next);

  void discard();
}
