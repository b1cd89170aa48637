package dev.fleetwarden.architecture.broken.application;

import dev.fleetwarden.architecture.broken.hub.Nosy;

/** A use case that sees an adapter. */
public interface Leaky {
  Nosy adapter();
}
