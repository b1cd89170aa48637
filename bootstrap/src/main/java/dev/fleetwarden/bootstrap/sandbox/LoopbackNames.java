package dev.fleetwarden.bootstrap.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Whether kubectl would find a name below {@code localhost} on this machine. Go's resolver gives
 * such names no special meaning: it reads the hosts file, and then asks the name server. A local
 * one, such as systemd-resolved, may know them. A remote one is never asked.
 *
 * @param lookUp whether the system resolves a name to 127.0.0.1
 */
record LoopbackNames(Path hostsFile, Path resolverFile, Predicate<String> lookUp) {
  static final LoopbackNames SYSTEM =
      new LoopbackNames(
          Path.of("/etc/hosts"), Path.of("/etc/resolv.conf"), LoopbackNames::isLoopback);

  boolean includes(String host) {
    return entries(hostsFile, "127.0.0.1").anyMatch(names -> names.contains(host))
        || (entries(resolverFile, "nameserver")
                .limit(1)
                .anyMatch(server -> server.get(1).startsWith("127."))
            && lookUp.test(host));
  }

  /** The words of each line that begins with {@code key} and has more. */
  private static Stream<List<String>> entries(Path file, String key) {
    try {
      return Files.readAllLines(file, ISO_8859_1).stream()
          .map(line -> List.of(line.replaceFirst("#.*", "").strip().split("\\s+", -1)))
          .filter(words -> words.size() > 1 && words.getFirst().equals(key));
    } catch (IOException _) {
      return Stream.empty();
    }
  }

  private static boolean isLoopback(String host) {
    try {
      return Stream.of(InetAddress.getAllByName(host))
          .anyMatch(address -> address.getHostAddress().equals("127.0.0.1"));
    } catch (UnknownHostException _) {
      return false;
    }
  }
}
