package dev.fleetwarden.kubeclient;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.Socket;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import okhttp3.Interceptor;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Lets one request open the connection while the others wait and share its fate. OkHttp alone would
 * make a handshake for each, and then close all but one.
 */
final class SingleDial implements Interceptor {
  private final AtomicReference<@Nullable CompletableFuture<Optional<IOException>>> dial =
      new AtomicReference<>();
  private volatile @Nullable Socket socket;

  @Override
  public Response intercept(Chain chain) throws IOException {
    while (!isConnected()) {
      var mine = new CompletableFuture<Optional<IOException>>();
      var theirs = dial.compareAndExchange(null, mine);
      if (theirs == null) {
        return lead(chain, mine);
      }
      awaitOutcome(theirs);
    }
    return chain.proceed(chain.request());
  }

  /** The network interceptor that goes with this one: it runs once there is a connection. */
  Response connected(Chain chain) throws IOException {
    socket = requireNonNull(chain.connection()).socket();
    var pending = dial.getAndSet(null);
    if (pending != null) {
      pending.complete(Optional.empty());
    }
    return chain.proceed(chain.request());
  }

  private boolean isConnected() {
    var last = socket;
    return last != null && !last.isClosed();
  }

  private Response lead(Chain chain, CompletableFuture<Optional<IOException>> mine)
      throws IOException {
    Optional<IOException> failure = Optional.empty();
    try {
      return chain.proceed(chain.request());
    } catch (IOException e) {
      // A caller that gave up has learnt nothing about the server.
      boolean gaveUp = chain.call().isCanceled() || Thread.currentThread().isInterrupted();
      failure = gaveUp ? Optional.empty() : Optional.of(e);
      throw e;
    } finally {
      dial.compareAndSet(mine, null);
      mine.complete(failure);
    }
  }

  private static void awaitOutcome(CompletableFuture<Optional<IOException>> dial)
      throws IOException {
    try {
      var failure = dial.get();
      if (failure.isPresent()) {
        throw new IOException(failure.get().getMessage(), failure.get());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } catch (ExecutionException e) {
      throw new IOException(e);
    }
  }
}
