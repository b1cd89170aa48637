package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.Person;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

public final class FakePasswords implements PasswordProvider {
  private final Map<String, String> passwords = new ConcurrentHashMap<>();
  private final AtomicInteger guesses = new AtomicInteger();

  public void set(String user, String password) {
    passwords.put(user, password);
  }

  public void remove(String user) {
    passwords.remove(user);
  }

  /** How many passwords were looked at. */
  public int guesses() {
    return guesses.get();
  }

  @Override
  public Optional<Assertion> verify(String user, String password) {
    guesses.incrementAndGet();
    return password.equals(passwords.get(user))
        ? Optional.of(new Assertion(new Person(user, Set.of()), "hash of " + password))
        : Optional.empty();
  }

  @Override
  public boolean stands(Assertion earlier) {
    return earlier.evidence().equals("hash of " + passwords.get(earlier.person().name()));
  }
}
