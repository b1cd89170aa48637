package dev.fleetwarden.application.access.signin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.Session;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the use cases may rely on, of any store of sign-ins. */
public abstract class SessionStoreContract {
  private final Session session = StoredSignIns.session();
  private final Session other = StoredSignIns.session();

  /** The same store each time, and empty at first. */
  protected abstract SessionStore store();

  protected abstract void setDown(boolean down);

  @Test
  void ourOwnWritesAreSeenAtOnceAndAsWritten() {
    assertThat(store().find(session.name())).isEmpty();
    store().add(session);
    store().add(other);
    assertThat(store().find(session.name())).hasValue(session);

    var claimed = session.claimedForRecheck(StoredSignIns.NOW);
    assertThat(store().replace(session, claimed)).isTrue();
    assertThat(store().all()).containsExactlyInAnyOrder(claimed, other);

    store().remove(session.name());
    assertThat(store().find(session.name())).isEmpty();
    assertThat(store().all()).containsExactly(other);
  }

  @Test
  void anAddNeverOverwrites() {
    store().add(session);

    assertThatThrownBy(() -> store().add(session.claimedForRecheck(StoredSignIns.NOW)))
        .isInstanceOf(Unavailable.class);
    assertThat(store().all()).containsExactly(session);
  }

  @Test
  void ofManyWhoRaceToReplaceOneDoes() {
    store().add(session);

    var winners =
        IntStream.range(0, 8)
            .mapToObj(i -> session.claimedForRecheck(StoredSignIns.NOW.plusSeconds(i)))
            .gather(
                Gatherers.mapConcurrent(
                    8, next -> Optional.of(next).filter(_ -> store().replace(session, next))))
            .flatMap(Optional::stream)
            .toList();

    assertThat(store().all()).hasSize(1).isEqualTo(winners);
  }

  @Test
  void whatHasEndedCanBeEndedAgainAndNotRevived() {
    store().add(session);
    store().remove(session.name());

    store().remove(session.name());
    assertThat(store().replace(session, session.claimedForRecheck(StoredSignIns.NOW))).isFalse();
    assertThat(store().all()).isEmpty();
  }

  @Test
  void anOutageIsNeitherAbsenceNorSuccess() {
    store().add(session);

    setDown(true);
    assertThatThrownBy(() -> store().find(other.name())).isInstanceOf(Unavailable.class);
    assertThatThrownBy(() -> store().add(other)).isInstanceOf(Unavailable.class);
    assertThatThrownBy(() -> store().replace(session, session)).isInstanceOf(Unavailable.class);
    assertThatThrownBy(() -> store().remove(session.name())).isInstanceOf(Unavailable.class);

    setDown(false);
    assertThat(store().all()).containsExactly(session);
  }
}
