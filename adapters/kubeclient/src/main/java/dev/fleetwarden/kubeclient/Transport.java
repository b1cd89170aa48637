package dev.fleetwarden.kubeclient;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.Dispatcher;
import okhttp3.EventListener;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okhttp3.internal.concurrent.TaskRunner;
import okhttp3.internal.connection.ConnectionListener;

/** The authenticated HTTP client of one server. */
final class Transport implements AutoCloseable {
  // A ping that is still unanswered when the next is due fails the connection.
  private static final Duration PING = Duration.ofSeconds(10);
  // Only a server without HTTP/2 ever has more than one.
  private static final int IDLE_CONNECTIONS = 16;
  // OkHttp's own runner spends a platform thread on reading each HTTP/2 connection.
  private static final TaskRunner TASKS =
      new TaskRunner(
          new TaskRunner.RealBackend(Thread.ofVirtual().name("okhttp").factory()),
          java.util.logging.Logger.getLogger(TaskRunner.class.getName()));

  private final ClusterAccess access;
  private final Tls tls;
  private final FirstHop firstHop;
  private final ConnectionPool pool =
      new ConnectionPool(
          IDLE_CONNECTIONS, 5, TimeUnit.MINUTES, TASKS, ConnectionListener.Companion.getNONE());
  private final OkHttpClient http;
  private volatile Optional<ClientCertificate> presented = Optional.empty();
  private volatile boolean closed;

  Transport(ClusterAccess access) {
    this.access = access;
    tls = new Tls(access);
    var dispatcher = new Dispatcher(Executors.newVirtualThreadPerTaskExecutor());
    dispatcher.setMaxRequests(Integer.MAX_VALUE);
    dispatcher.setMaxRequestsPerHost(Integer.MAX_VALUE);
    var dial = new SingleDial();
    var builder =
        new OkHttpClient.Builder()
            .taskRunner$okhttp(TASKS)
            .connectionPool(pool)
            .dispatcher(dispatcher)
            .connectTimeout(Duration.ofSeconds(10))
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ofSeconds(30))
            .pingInterval(PING)
            .retryOnConnectionFailure(false)
            .followRedirects(false)
            .followSslRedirects(false)
            .eventListener(new LastOneOut())
            .addInterceptor(this::authenticate)
            .addInterceptor(dial)
            .addNetworkInterceptor(dial::connected);
    tls.configure(builder);
    firstHop = FirstHop.configure(builder, access.endpoint().proxy(), tls.context());
    http = builder.build();
  }

  ClusterAccess access() {
    return access;
  }

  OkHttpClient http() {
    return http;
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    closed = true;
    http.dispatcher().cancelAll();
    http.dispatcher().executorService().shutdown();
    pool.evictAll();
    // With calls in flight, eviction alone leaves a socket open now and then.
    firstHop.hangUp();
  }

  private Response authenticate(Interceptor.Chain chain) throws IOException {
    if (closed) {
      throw new IOException("the connection is closed");
    }
    var original = chain.request();
    var server = access.endpoint().url();
    var target = original.url();
    if (!target.host().equals(server.host())
        || target.port() != server.port()
        || target.isHttps() != server.isHttps()) {
      throw new IOException("this credential is for " + access.server() + " alone");
    }
    var credential = access.credentials().current();
    present(credential.certificate());
    var headers = original.headers().newBuilder().removeAll("Authorization");
    credential.authorization().ifPresent(value -> headers.set("Authorization", value));
    if (original.header("Impersonate-User") == null) {
      headers.addAll(access.impersonation());
    }
    if (original.header("Accept-Encoding") == null) {
      headers.set("Accept-Encoding", "identity");
    }
    if (original.header("User-Agent") == null) {
      headers.set("User-Agent", "fleetwarden");
    }
    var response = chain.proceed(original.newBuilder().headers(headers.build()).build());
    if (response.code() == 401) {
      access.credentials().rejected(credential);
    }
    return response;
  }

  private void present(Optional<ClientCertificate> certificate) {
    var before = presented;
    presented = certificate;
    if (before.isPresent() && !before.equals(certificate)) {
      tls.forgetSessions();
      pool.evictAll();
    }
  }

  /** The pool evicts idle connections only, so one that was busy at close goes when it is free. */
  private final class LastOneOut extends EventListener {
    @Override
    public void connectionReleased(Call call, okhttp3.Connection connection) {
      if (closed) {
        pool.evictAll();
      }
    }
  }
}
