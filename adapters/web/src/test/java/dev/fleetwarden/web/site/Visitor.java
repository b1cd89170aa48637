package dev.fleetwarden.web.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.web.http.Params;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.CookieManager;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** A client with a cookie jar that follows no redirect unless asked. */
public final class Visitor implements AutoCloseable {
  private final PublicUrl hub;
  private final SSLContext tls;
  private final HttpClient client;

  Visitor(PublicUrl hub, SSLContext tls) {
    this.hub = hub;
    this.tls = tls;
    client =
        HttpClient.newBuilder()
            .sslContext(tls)
            .proxy(HttpClient.Builder.NO_PROXY)
            .cookieHandler(new CookieManager())
            .build();
  }

  public static String location(HttpResponse<?> response) {
    assertThat(response.statusCode()).as("%s: %s", response, response.body()).isEqualTo(302);
    return response.headers().firstValue("Location").orElseThrow();
  }

  public static Params query(String address) {
    return Params.decode(URI.create(address).getRawQuery());
  }

  /** Headers are given as name, value, name, value. */
  public HttpResponse<String> get(String address, String... headers) {
    return send(request(address, headers), HttpResponse.BodyHandlers.ofString());
  }

  public HttpResponse<String> post(String address, String body, String... headers) {
    return send(
        request(address, headers).POST(HttpRequest.BodyPublishers.ofString(body)),
        HttpResponse.BodyHandlers.ofString());
  }

  /** Returns when the headers have come. */
  public HttpResponse<InputStream> stream(String address, String... headers) {
    return send(request(address, headers), HttpResponse.BodyHandlers.ofInputStream());
  }

  /** Goes through the form as a browser would, and returns where the console then sends it. */
  public String signInToConsole(String start, String user) {
    var form = Params.NONE.with("username", user).with("password", TestSite.PASSWORD).encode();
    return location(get(location(post(location(get(start)), form, "Origin", hub.origin()))));
  }

  /** Sends an HTTP/1.1 request exactly as it is spelt, and leaves the connection open. */
  public Socket raw(String requestLine, String... headers) throws IOException {
    return rawAt("127.0.0.1", requestLine, headers);
  }

  /** The same, naming another host. */
  public Socket rawAt(String host, String requestLine, String... headers) throws IOException {
    var socket =
        tls.getSocketFactory()
            .createSocket(InetAddress.getLoopbackAddress(), URI.create(hub.origin()).getPort());
    socket.setSoTimeout(20_000);
    var head = Stream.of(headers).map(line -> line + "\r\n").collect(Collectors.joining());
    socket
        .getOutputStream()
        .write(
            (requestLine + " HTTP/1.1\r\nHost: " + host + "\r\n" + head + "\r\n").getBytes(UTF_8));
    return socket;
  }

  public int rawStatus(String requestLine, String... headers) throws IOException {
    try (var socket = raw(requestLine, headers)) {
      return Integer.parseInt(head(socket).substring(9, 12));
    }
  }

  /** Reads up to the blank line, and no further. */
  public static String head(Socket socket) throws IOException {
    var head = new StringBuilder();
    while (!head.toString().endsWith("\r\n\r\n")) {
      int next = socket.getInputStream().read();
      assertThat(next).as("after %s", head).isNotNegative();
      head.append((char) next);
    }
    return head.toString();
  }

  private HttpRequest.Builder request(String address, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create(hub.at("/")).resolve(address))
            .timeout(Duration.ofSeconds(30));
    return headers.length == 0 ? request : request.headers(headers);
  }

  private <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
    try {
      return client.send(request.build(), body);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    client.shutdownNow();
  }
}
