package dev.fleetwarden.kubeclient.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** HTTP/1.1 on loopback, byte by byte, for answers that no proper server would give. */
public final class RawServer implements AutoCloseable {
  public interface Handler {
    void answer(Exchange exchange) throws Exception;
  }

  public final List<Exchange> requests = new CopyOnWriteArrayList<>();
  private final ServerSocket listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
  private final Map<Socket, Thread> connections = new ConcurrentHashMap<>();

  public RawServer(Handler handler) throws IOException {
    Thread.ofPlatform().daemon().start(() -> acceptAll(handler));
  }

  /**
   * {@code number} counts the server's requests from one. A repeated header has a line for each
   * value.
   */
  public record Exchange(
      int number, String method, String target, Map<String, String> headers, Socket socket) {
    public boolean isWatch() {
      return target.contains("watch=true");
    }

    public boolean isListing() {
      return target.contains("limit=") && !target.matches(".*limit=1(&.*)?");
    }

    public void begin(int code, String... more) throws IOException {
      var lines = Stream.of(more).map(line -> line + "\r\n").collect(Collectors.joining());
      raw("HTTP/1.1 " + code + " X\r\nTransfer-Encoding: chunked\r\n" + lines + "\r\n");
    }

    public void write(String text) throws IOException {
      write(text.getBytes(UTF_8));
    }

    public void write(byte[] bytes) throws IOException {
      if (bytes.length > 0) {
        raw(Integer.toHexString(bytes.length) + "\r\n" + new String(bytes, ISO_8859_1) + "\r\n");
      }
    }

    public void end() throws IOException {
      raw("0\r\n\r\n");
    }

    public void send(int code, String body, String... more) throws IOException {
      begin(code, more);
      write(body);
      end();
    }

    public void reset() throws IOException {
      socket.setSoLinger(true, 0);
      socket.close();
    }

    private void raw(String text) throws IOException {
      socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    }
  }

  public int port() {
    return listener.getLocalPort();
  }

  public String kubeconfig() {
    return KubeFixtures.kubeconfig("server: 'http://127.0.0.1:" + port() + "'", "");
  }

  public long count(Predicate<Exchange> which) {
    return requests.stream().filter(which).count();
  }

  /** A read that is under way outlives its socket's closing, and could take one more request. */
  void hangUpAfterLastRequest() throws IOException {
    var socket = requests.getLast().socket();
    socket.close();
    await().atMost(Duration.ofMinutes(1)).until(() -> !connections.get(socket).isAlive());
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (var socket : connections.keySet()) {
      socket.close();
    }
  }

  private void acceptAll(Handler handler) {
    try {
      while (true) {
        var socket = listener.accept();
        socket.setTcpNoDelay(true);
        var serving = Thread.ofPlatform().daemon().unstarted(() -> serve(socket, handler));
        connections.put(socket, serving);
        serving.start();
      }
    } catch (IOException _) {
      // Closed.
    }
  }

  private void serve(Socket socket, Handler handler) {
    try (socket) {
      var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
      for (String first; (first = in.readLine()) != null; ) {
        var headers = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        for (var line = in.readLine(); !line.isEmpty(); line = in.readLine()) {
          headers.merge(line.split(": ", 2)[0], line.split(": ", 2)[1], (a, b) -> a + "\n" + b);
        }
        var _ = in.skip(Long.parseLong(headers.getOrDefault("Content-Length", "0")));
        handler.answer(record(first.split(" ", 3), headers, socket));
      }
    } catch (Exception _) {
      // One side has hung up.
    }
  }

  private synchronized Exchange record(String[] line, Map<String, String> headers, Socket socket) {
    var exchange = new Exchange(requests.size() + 1, line[0], line[1], headers, socket);
    requests.add(exchange);
    return exchange;
  }
}
