package dev.fleetwarden.application.access;

import dev.fleetwarden.domain.access.CodeGrant;
import dev.fleetwarden.domain.access.TokenName;
import java.util.List;
import java.util.Optional;

/** Where authorization codes wait. Each method may throw {@link Unavailable}. */
public interface CodeStore {
  void add(CodeGrant grant);

  /** Removes the grant and returns it, to one caller only however many race. */
  Optional<CodeGrant> take(TokenName name);

  List<CodeGrant> all();
}
