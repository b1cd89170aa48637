package dev.fleetwarden.architecture.broken.hub;

import dev.fleetwarden.architecture.broken.member.SelfWiring;

/** An adapter that sees another. */
public interface Nosy {
  SelfWiring neighbour();
}
