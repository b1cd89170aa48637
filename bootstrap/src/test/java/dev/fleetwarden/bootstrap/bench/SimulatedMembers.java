package dev.fleetwarden.bootstrap.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.kubeclient.ApiRequest;
import dev.fleetwarden.kubeclient.KubeConnection;
import dev.fleetwarden.testkit.TestCluster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.alpn.server.ALPNServerConnectionFactory;
import org.eclipse.jetty.http2.server.HTTP2ServerConnectionFactory;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/**
 * Any number of copies of one real API server, over TLS and HTTP/2, each under a path of its own.
 * They list, watch and delete, and answer each write after one round trip.
 */
final class SimulatedMembers implements AutoCloseable {
  private final TestCluster original;
  private final KubeConnection toOriginal;
  private final Server server = new Server();
  private final ServerConnector connector;
  private final ScheduledExecutorService network = Executors.newSingleThreadScheduledExecutor();
  private final Map<String, Optional<SimulatedMember.Original>> originals =
      new ConcurrentHashMap<>();
  private final Map<String, SimulatedMember> members = new ConcurrentHashMap<>();
  final AtomicInteger requests = new AtomicInteger();
  final AtomicInteger writes = new AtomicInteger();
  volatile long lastWriteAt;

  SimulatedMembers(TestCluster original) throws Exception {
    this.original = original;
    toOriginal = Floor.connect(original.kubeconfig());
    var http2 = new HTTP2ServerConnectionFactory(new HttpConfiguration());
    http2.setStreamIdleTimeout(-1);
    var alpn = new ALPNServerConnectionFactory("h2");
    connector =
        new ServerConnector(
            server, new SslConnectionFactory(tls(original), alpn.getProtocol()), alpn, http2);
    connector.setHost("127.0.0.1");
    connector.setAcceptQueueSize(2048);
    connector.setIdleTimeout(Duration.ofHours(1).toMillis());
    server.addConnector(connector);
    server.setHandler(
        new Handler.Abstract() {
          @Override
          public boolean handle(Request request, Response response, Callback callback) {
            serve(request, response, callback);
            return true;
          }
        });
    server.start();
  }

  String kubeconfig(String member) {
    return original
        .kubeconfig()
        .replace(
            original.server().toString(),
            "https://127.0.0.1:" + connector.getLocalPort() + "/" + member);
  }

  SimulatedMember member(String name) {
    return members.computeIfAbsent(name, SimulatedMember::new);
  }

  private void serve(Request request, Response response, Callback callback) {
    requests.incrementAndGet();
    var segments = List.of(request.getHttpURI().getPath().substring(1).split("/", -1));
    var member = member(segments.getFirst());
    var path = segments.subList(1, segments.size());
    if (member.hung) {
      return;
    }
    response.getHeaders().put("Content-Type", "application/json");
    if (!request.getMethod().equals("GET")) {
      Content.Source.consumeAll(
          request,
          Callback.from(
              () -> {
                var _ =
                    network.schedule(
                        () -> write(member, request.getMethod(), path, response, callback),
                        Floor.ROUND_TRIP.toNanos(),
                        TimeUnit.NANOSECONDS);
              }));
      return;
    }
    var found = original(path, request.getHeaders().get("Accept"));
    if (found.isEmpty()) {
      Response.writeError(request, response, callback, 404);
    } else if (String.valueOf(request.getHttpURI().getQuery()).contains("watch=true")) {
      member.watch(path, response);
    } else {
      response.write(true, ByteBuffer.wrap(member.read(path, found.get())), callback);
    }
  }

  private void write(
      SimulatedMember member,
      String method,
      List<String> path,
      Response response,
      Callback callback) {
    var collection = path.subList(0, path.size() - 1);
    var object =
        method.equals("DELETE")
            ? original(collection, "application/json").map(all -> all.items().get(path.getLast()))
            : Optional.<String>empty();
    lastWriteAt = System.nanoTime();
    writes.incrementAndGet();
    if (object.isPresent() && member.delete(collection, path.getLast(), object.get())) {
      response.write(true, UTF_8.encode("{\"kind\":\"Status\",\"status\":\"Success\"}"), callback);
    } else {
      response.setStatus(501);
      callback.succeeded();
    }
  }

  private Optional<SimulatedMember.Original> original(List<String> path, String accept) {
    return originals.computeIfAbsent(
        String.join("/", path),
        _ -> {
          if (path.equals(List.of("metrics"))) {
            return Optional.of(
                new SimulatedMember.Original(
                    original.kubectl("get", "--raw", "/metrics").orThrow(), Map.of()));
          }
          return toOriginal
              .find(ApiRequest.get(path).accepting(accept))
              .map(SimulatedMember.Original::of);
        });
  }

  private static SslContextFactory.Server tls(TestCluster original)
      throws GeneralSecurityException, IOException {
    var serving = original.authority().serving(List.of("127.0.0.1"));
    var keys = KeyStore.getInstance("JKS");
    keys.load(null, null);
    keys.setKeyEntry(
        "server", serving.key(), "none".toCharArray(), new Certificate[] {serving.certificate()});
    keys.setCertificateEntry("clients", original.authority().root().certificate());
    var tls = new SslContextFactory.Server();
    tls.setKeyStore(keys);
    tls.setKeyStorePassword("none");
    tls.setTrustStore(keys);
    tls.setNeedClientAuth(true);
    return tls;
  }

  @Override
  public void close() throws Exception {
    network.shutdownNow();
    server.stop();
    toOriginal.close();
  }
}
