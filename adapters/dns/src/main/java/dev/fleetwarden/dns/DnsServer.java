package dev.fleetwarden.dns;

import static java.util.Objects.requireNonNull;

import dev.fleetwarden.application.dns.NameService;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.application.runtime.UserError;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one domain over UDP and TCP. */
public final class DnsServer implements Service {
  private static final Logger LOG = LoggerFactory.getLogger(DnsServer.class);
  private static final int LARGEST_QUERY = 4096;
  private static final int MOST_CONNECTIONS = 256;
  private static final Duration IDLE_LIMIT = Duration.ofSeconds(10);

  private final InetSocketAddress address;
  private final Responder responder;

  /** The one that was answered longest ago comes first. */
  private final LinkedHashSet<Socket> connections = new LinkedHashSet<>();

  private volatile @Nullable Sockets sockets;

  private record Sockets(ServerSocket tcp, DatagramSocket udp) {}

  public DnsServer(InetSocketAddress address, String domain, NameService names) {
    this.address = address;
    this.responder = new Responder(domain, names);
  }

  @Override
  public void start() {
    var bound = bind();
    sockets = bound;
    Thread.ofVirtual().name("dns-udp").start(() -> receive(bound.udp()));
    Thread.ofVirtual().name("dns-tcp").start(() -> accept(bound.tcp()));
  }

  /** The port in use, once started. */
  public int port() {
    return requireNonNull(sockets).tcp().getLocalPort();
  }

  @Override
  public void close() {
    var bound = sockets;
    if (bound != null) {
      bound.udp().close();
      shut(bound.tcp());
    }
    synchronized (connections) {
      connections.forEach(DnsServer::shut);
    }
  }

  private Sockets bind() {
    var resolved = new InetSocketAddress(address.getHostString(), address.getPort());
    // A port that the system picks for TCP may be taken for UDP.
    for (int triesLeft = address.getPort() == 0 ? 20 : 0; ; triesLeft--) {
      ServerSocket tcp = null;
      try {
        tcp = new ServerSocket();
        tcp.bind(resolved, MOST_CONNECTIONS);
        return new Sockets(tcp, new DatagramSocket(tcp.getLocalPort(), resolved.getAddress()));
      } catch (IOException e) {
        if (tcp != null) {
          shut(tcp);
        }
        if (triesLeft == 0) {
          throw UserError.failed(
              "Cannot listen on %s:%d (--dns-address): %s"
                  .formatted(address.getHostString(), address.getPort(), e.getMessage()),
              e);
        }
      }
    }
  }

  private void receive(DatagramSocket udp) {
    var buffer = new byte[LARGEST_QUERY];
    while (!udp.isClosed()) {
      var packet = new DatagramPacket(buffer, buffer.length);
      try {
        udp.receive(packet);
        var reply = responder.overUdp(Arrays.copyOf(buffer, packet.getLength()));
        if (reply.isPresent()) {
          udp.send(new DatagramPacket(reply.get(), reply.get().length, packet.getSocketAddress()));
        }
      } catch (IOException | IllegalArgumentException e) {
        LOG.debug("A DNS datagram was lost: {}", e.toString());
      }
    }
  }

  private void accept(ServerSocket tcp) {
    while (!tcp.isClosed()) {
      try {
        var connection = tcp.accept();
        noteActive(connection);
        Thread.ofVirtual().name("dns-connection").start(() -> converse(connection));
      } catch (IOException e) {
        LOG.debug("A DNS connection was not accepted: {}", e.toString());
        LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
      }
    }
  }

  /** Past the limit the stalest goes, so that clients which only hold on cannot lock others out. */
  private void noteActive(Socket connection) {
    synchronized (connections) {
      connections.addLast(connection);
      if (connections.size() > MOST_CONNECTIONS) {
        shut(connections.removeFirst());
      }
    }
  }

  private void converse(Socket connection) {
    try (connection) {
      connection.setSoTimeout((int) IDLE_LIMIT.toMillis());
      connection.setTcpNoDelay(true);
      var in = new DataInputStream(new BufferedInputStream(connection.getInputStream()));
      for (int length; (length = in.readUnsignedShort()) <= LARGEST_QUERY; ) {
        var reply = responder.overTcp(in.readNBytes(length)).orElse(null);
        if (reply == null) {
          return;
        }
        connection
            .getOutputStream()
            .write(
                ByteBuffer.allocate(2 + reply.length)
                    .putShort((short) reply.length)
                    .put(reply)
                    .array());
        noteActive(connection);
      }
    } catch (IOException e) {
      LOG.trace("A DNS connection ended: {}", e.toString());
    } finally {
      synchronized (connections) {
        connections.remove(connection);
      }
    }
  }

  private static void shut(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      LOG.debug("A DNS socket did not close cleanly: {}", e.toString());
    }
  }
}
