package dev.fleetwarden.application.access.signin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.signin.Rejection;
import java.net.URI;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the use cases may rely on, of any external provider. */
public abstract class ExternalProviderContract {
  private static final String VERIFIER = "v".repeat(43);
  private static final Person ANN = new Person("ann", Set.of("sre"));

  protected abstract ExternalProvider provider();

  /** The person signs in at the page, and comes back with this code. */
  protected abstract String visit(URI page, Person person);

  protected abstract void disconnect();

  @Test
  void aCodeNamesWhoSignedInAndNeedsItsVerifier() throws Rejection {
    assertThatThrownBy(() -> provider().complete(code(), "w".repeat(43)))
        .isInstanceOf(Rejection.class);
    assertThat(provider().complete(code(), VERIFIER).person()).isEqualTo(ANN);
  }

  @Test
  void aConfirmationSpendsItsEvidenceAndBringsTheNext() throws Rejection {
    var first = provider().complete(code(), VERIFIER);

    var second = confirmed(first);

    assertThat(confirmed(second).person()).isEqualTo(ANN);
    assertThat(provider().confirm(first)).isInstanceOf(Confirmation.Ended.class);
  }

  @Test
  void anOutageIsNoRefusal() throws Rejection {
    var earlier = provider().complete(code(), VERIFIER);
    var code = code();

    disconnect();

    assertThatThrownBy(() -> provider().confirm(earlier)).isInstanceOf(Unavailable.class);
    assertThatThrownBy(() -> provider().complete(code, VERIFIER)).isInstanceOf(Unavailable.class);
  }

  private String code() {
    return visit(provider().signInPage("state", VERIFIER, Set.of()), ANN);
  }

  private Assertion confirmed(Assertion earlier) {
    return ((Confirmation.Confirmed) provider().confirm(earlier)).assertion();
  }
}
