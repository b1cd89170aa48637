package dev.fleetwarden.architecture.broken.domain.delivery;

import dev.fleetwarden.architecture.broken.domain.rbac.Worldly;

/** Delivery that knows a kind of policy, and so closes a cycle. */
public interface Knowing {
  Worldly kind();
}
