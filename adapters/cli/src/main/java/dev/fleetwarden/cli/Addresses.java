package dev.fleetwarden.cli;

import static java.util.Objects.requireNonNullElse;

import java.net.InetSocketAddress;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads {@code HOST:PORT}. With no host, it means every interface. */
final class Addresses {
  private static final Pattern FORM = Pattern.compile("(?:\\[(.+)]|([^:]*)):(\\d{1,5})");

  private Addresses() {}

  static InetSocketAddress parse(String text) {
    var parts = FORM.matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group(3)) > 65_535) {
      throw new CommandLine.TypeConversionException(
          "\"" + text + "\" is not HOST:PORT, such as 127.0.0.1:8080");
    }
    var host = requireNonNullElse(parts.group(1), parts.group(2));
    int port = Integer.parseInt(parts.group(3));
    var address = host.isEmpty() ? new InetSocketAddress(port) : new InetSocketAddress(host, port);
    if (address.isUnresolved()) {
      throw new CommandLine.TypeConversionException("the host \"" + host + "\" is not known");
    }
    return address;
  }
}
