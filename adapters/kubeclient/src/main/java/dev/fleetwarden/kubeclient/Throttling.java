package dev.fleetwarden.kubeclient;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import okhttp3.Interceptor;
import okhttp3.Response;

/** Waits out a 429. The server did nothing with such a request, so even a write may be repeated. */
final class Throttling implements Interceptor {
  private static final int RETRIES = 5;
  private static final int LONGEST_WAIT_SECONDS = 10;

  @Override
  public Response intercept(Chain chain) throws IOException {
    for (int retries = 0; ; retries++) {
      var response = chain.proceed(chain.request());
      var wait = requireNonNullElse(response.header("Retry-After"), "");
      if (response.code() != 429
          || retries == RETRIES
          || !wait.matches("\\d{1,4}")
          || Integer.parseInt(wait) > LONGEST_WAIT_SECONDS) {
        return response;
      }
      response.close();
      try {
        Thread.sleep(Duration.ofSeconds(Integer.parseInt(wait)));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted");
      }
    }
  }
}
