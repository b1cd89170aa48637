package dev.fleetwarden.application.access.signin;

import static dev.fleetwarden.application.Await.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.access.Person;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the use cases may rely on, of any keeper of passwords. */
public abstract class PasswordProviderContract {
  protected abstract PasswordProvider provider();

  protected abstract void set(String user, String password);

  protected abstract void remove(String user);

  @Test
  void onlyAUsersOwnPasswordNamesThem() {
    set("bob", "his");
    var zoe = signIn("zoë", "hers");

    assertThat(zoe.person()).isEqualTo(new Person("zoë", Set.of()));
    assertThat(provider().verify("zoë", "his")).isEmpty();
    assertThat(provider().verify("zoë", "")).isEmpty();
    assertThat(provider().verify("nobody", "hers")).isEmpty();
  }

  @Test
  void aNewPasswordOrARemovalEndsWhatThatUserSignedInWith() {
    var bob = signIn("bob", "same");
    var ann = signIn("ann", "old");

    set("ann", "new");
    soon().until(() -> !provider().stands(ann));
    assertThat(provider().stands(bob)).isTrue();

    remove("bob");
    soon().until(() -> !provider().stands(bob));
  }

  private Assertion signIn(String user, String password) {
    set(user, password);
    return soon().until(() -> provider().verify(user, password), Optional::isPresent).orElseThrow();
  }
}
