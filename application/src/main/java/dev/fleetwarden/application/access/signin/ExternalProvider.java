package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.Rejection;
import java.net.URI;
import java.util.Set;

/** Knows people by a visit to its own pages. Each method may throw {@link Unavailable}. */
public interface ExternalProvider {
  /** How a visit departs from the usual. */
  enum Option {
    /** The provider asks who this is, even if it remembers the browser. */
    CHOOSE_ACCOUNT,
    WITHOUT_OFFLINE_ACCESS
  }

  /** Where to send the browser. The same {@code verifier} must complete the visit. */
  URI signInPage(String state, String verifier, Set<Option> options);

  /** Who came back with this code. */
  Assertion complete(String code, String verifier) throws Rejection;

  /** What the provider says now. */
  Confirmation confirm(Assertion earlier);
}
