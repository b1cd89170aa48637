package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.CodeGrant;
import dev.fleetwarden.domain.access.signin.TokenName;
import java.util.List;
import java.util.Optional;

/** Where authorization codes wait. Each method may throw {@link Unavailable}. */
public interface CodeStore {
  void add(CodeGrant grant);

  /** Removes the grant and returns it, to one caller only however many race. */
  Optional<CodeGrant> take(TokenName name);

  List<CodeGrant> all();
}
