package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.application.runtime.Unavailable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** The way to a store or a provider in memory, which breaks as a network does. */
public abstract class FakeRemote {
  private final Map<String, Runnable> before = new ConcurrentHashMap<>();
  private final Set<String> losingAnswer = ConcurrentHashMap.newKeySet();
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private volatile boolean down;

  public void setDown(boolean isDown) {
    down = isDown;
  }

  /** Someone else acts just before the next call of this method arrives. */
  public void beforeNext(String method, Runnable rival) {
    before.put(method, rival);
  }

  /** The next call of this method takes effect, and its caller hears only of a timeout. */
  public void timeOutNext(String method) {
    losingAnswer.add(method);
  }

  /** How often the method was called, whether or not the call arrived. */
  public int calls(String method) {
    return Collections.frequency(calls, method);
  }

  protected <T> T call(String method, Supplier<T> effect) {
    calls.add(method);
    Optional.ofNullable(before.remove(method)).ifPresent(Runnable::run);
    if (down) {
      throw new Unavailable("connection refused");
    }
    var answer = effect.get();
    if (losingAnswer.remove(method)) {
      throw new Unavailable("timed out");
    }
    return answer;
  }
}
