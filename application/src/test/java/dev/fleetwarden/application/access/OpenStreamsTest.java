package dev.fleetwarden.application.access;

import static dev.fleetwarden.application.Await.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.application.access.signin.SignInFixture;
import dev.fleetwarden.domain.access.signin.BearerToken;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OpenStreamsTest extends SignInFixture {
  @AutoClose private final OpenStreams streams = new OpenStreams();
  private final List<String> cut = new CopyOnWriteArrayList<>();

  @Test
  void aStreamIsCutOnceWhenItsOwnerSignsOut() {
    var anns = token("ann");
    keep("ann", anns);
    keep("bob", token("bob"));
    streams.start();
    soon().until(() -> sessions.calls("find") >= 2);
    assertThat(cut).isEmpty();

    signOut.end(anns);

    soon().until(() -> cut.contains("ann"));
    assertThat(cut).containsExactly("ann");
    streams.close();
    assertThat(cut).containsExactly("ann", "bob");
  }

  @Test
  void newsCutsAStreamWithNoTimerRunning() {
    var anns = token("ann");
    keep("ann", anns);
    signOut.end(anns);

    streams.checkNow();

    soon().until(() -> cut.contains("ann"));
  }

  @Test
  void aRightThatCannotBeKnownIsLost() {
    keep("ann", token("ann"));
    sessions.setDown(true);

    streams.start();

    soon().until(() -> cut.contains("ann"));
  }

  @Test
  void aCheckThatHangsHoldsUpNoOther() {
    var hang = new Semaphore(0);
    var allowed = new AtomicBoolean(true);
    var _ =
        streams.keepWhile(
            "ann",
            () -> {
              hang.acquireUninterruptibly();
              return true;
            },
            () -> {});
    var _ = streams.keepWhile("ann", allowed::get, () -> cut.add("other"));
    streams.start();
    soon().until(hang::hasQueuedThreads);

    allowed.set(false);

    soon().until(() -> cut.contains("other"));
    hang.release(100);
  }

  @Test
  void aStreamThatHasEndedIsLeftAlone() {
    keep("ended", unknownToken()).close();
    keep("open", unknownToken());

    streams.start();

    soon().until(() -> cut.contains("open"));
    streams.close();
    assertThat(cut).containsExactly("open");
  }

  @Test
  void aUserAtTheLimitGetsAPlaceForEachStreamThatEnds() {
    var token = token("ann");
    var first = keep("ann", token);
    IntStream.range(1, OpenStreams.PER_USER).forEach(_ -> keep("ann", token));
    assertThat(streams.keepWhile("ann", () -> true, () -> {})).isEmpty();
    assertThat(streams.keepWhile("bob", () -> true, () -> {})).isPresent();

    first.close();
    first.close();

    assertThat(streams.keepWhile("ann", () -> true, () -> {})).isPresent();
    assertThat(streams.keepWhile("ann", () -> true, () -> {})).isEmpty();
  }

  @Test
  void aStreamThatOpensAfterAQuietSpellIsWatchedToo() {
    streams.start();
    keep("first", unknownToken());
    soon().during(Duration.ofMillis(600)).until(() -> cut.contains("first"));

    keep("second", unknownToken());

    soon().until(() -> cut.contains("second"));
  }

  private OpenStreams.Registration keep(String name, BearerToken token) {
    return streams
        .keepWhile(name, () -> owner(token).isPresent(), () -> cut.add(name))
        .orElseThrow();
  }
}
