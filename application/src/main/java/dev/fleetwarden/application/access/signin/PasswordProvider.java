package dev.fleetwarden.application.access.signin;

import java.util.Optional;

/** Knows people by name and password. */
public interface PasswordProvider {
  Optional<Assertion> verify(String user, String password);

  /** Whether the user still has the password that they signed in with. Cheap to ask. */
  boolean stands(Assertion earlier);
}
