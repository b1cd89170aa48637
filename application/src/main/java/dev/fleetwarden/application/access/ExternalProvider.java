package dev.fleetwarden.application.access;

import java.net.URI;
import java.util.Optional;

/** Knows people by a visit to its own pages. Each method may throw {@link Unavailable}. */
public interface ExternalProvider {
  /** Where to send the browser. The same {@code verifier} must complete the visit. */
  URI signInPage(String state, String verifier);

  /** Who came back with this code; nobody if the provider, or its answer, is refused. */
  Optional<Assertion> complete(String code, String verifier);

  /** What the provider says now; nothing if it no longer vouches for the person. */
  Optional<Assertion> confirm(Assertion earlier);
}
