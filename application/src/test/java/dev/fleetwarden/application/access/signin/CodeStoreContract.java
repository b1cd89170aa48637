package dev.fleetwarden.application.access.signin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.CodeGrant;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the use cases may rely on, of any store of codes. */
public abstract class CodeStoreContract {
  private final CodeGrant grant = StoredSignIns.grant();
  private final CodeGrant other = StoredSignIns.grant();

  /** The same store each time, and empty at first. */
  protected abstract CodeStore store();

  protected abstract void setDown(boolean down);

  @Test
  void ofManyWhoRaceForACodeOneGetsIt() {
    store().add(grant);
    store().add(other);

    var taken =
        IntStream.range(0, 8)
            .boxed()
            .gather(Gatherers.mapConcurrent(8, _ -> store().take(grant.name())));

    assertThat(taken.flatMap(Optional::stream)).containsExactly(grant);
    assertThat(store().all()).containsExactly(other);
  }

  @Test
  void anOutageIsNotAbsenceAndSpendsNoCode() {
    store().add(grant);

    setDown(true);
    assertThatThrownBy(() -> store().take(grant.name())).isInstanceOf(Unavailable.class);
    assertThatThrownBy(() -> store().add(other)).isInstanceOf(Unavailable.class);
    assertThatThrownBy(() -> store().all()).isInstanceOf(Unavailable.class);

    setDown(false);
    assertThat(store().take(grant.name())).hasValue(grant);
    assertThat(store().take(other.name())).isEmpty();
  }
}
