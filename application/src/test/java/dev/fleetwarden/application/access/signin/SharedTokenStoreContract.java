package dev.fleetwarden.application.access.signin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.SharedRefreshToken;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the use cases may rely on, of any store of shared refresh tokens. */
public abstract class SharedTokenStoreContract {
  private final SharedRefreshToken shared = StoredSignIns.sharedToken();

  /** The same store each time, and empty at first. */
  protected abstract SharedTokenStore store();

  protected abstract void setDown(boolean down);

  @Test
  void aWriteNeedsTheBasisThatIsStored() {
    var emptied = shared.claimedForRecheck(StoredSignIns.NOW).with(List.of());
    assertThat(store().save(Optional.of(shared), emptied)).isFalse();
    assertThat(store().save(Optional.empty(), shared)).isTrue();
    assertThat(store().save(Optional.empty(), emptied)).isFalse();
    assertThat(store().find(shared.account())).hasValue(shared);

    assertThat(store().save(Optional.of(shared), emptied)).isTrue();
    assertThat(store().save(Optional.of(shared), shared)).isFalse();
    assertThat(store().all()).containsExactly(emptied);
    store().remove(shared.account());
    assertThat(store().find(shared.account())).isEmpty();
  }

  @Test
  void ofManyWhoRaceToWriteTheFirstOneDoes() {
    var winners =
        IntStream.range(0, 8)
            .mapToObj(i -> shared.claimedForRecheck(StoredSignIns.NOW.plusSeconds(i)))
            .gather(
                Gatherers.mapConcurrent(
                    8, next -> Optional.of(next).filter(_ -> store().save(Optional.empty(), next))))
            .flatMap(Optional::stream)
            .toList();

    assertThat(store().all()).hasSize(1).isEqualTo(winners);
  }

  @Test
  void anOutageIsNeitherAbsenceNorAConflict() {
    setDown(true);

    assertThatThrownBy(() -> store().find(shared.account())).isInstanceOf(Unavailable.class);
    assertThatThrownBy(() -> store().save(Optional.empty(), shared))
        .isInstanceOf(Unavailable.class);
  }
}
