package dev.fleetwarden.domain.access.gateway;

import dev.fleetwarden.domain.fleet.MemberId;
import java.util.Locale;
import java.util.regex.Pattern;

/** Where people reach the hub, spelt as a browser spells an origin. */
public record PublicUrl(String origin) {
  private static final Pattern ORIGIN =
      Pattern.compile("https://([a-z0-9]([a-z0-9.-]*[a-z0-9])?|\\[[0-9a-f:.]+])(:\\d{1,5})?");

  public PublicUrl {
    if (!ORIGIN.matcher(origin).matches()) {
      throw new IllegalArgumentException(
          "\"" + origin + "\" is not an address of the form https://HOST[:PORT]");
    }
  }

  /** Accepts capitals, a trailing slash and the default port. */
  public static PublicUrl parse(String text) {
    return new PublicUrl(text.strip().toLowerCase(Locale.ROOT).replaceFirst("(:443)?/?$", ""));
  }

  public String at(String path) {
    return origin + path;
  }

  public String of(MemberId member) {
    return at(GatewayPath.rootOf(member));
  }

  /** The same port on another host. */
  public PublicUrl withHost(String other) {
    return new PublicUrl("https://" + other + hostAndPort().substring(host().length()));
  }

  public String host() {
    return hostAndPort().replaceFirst(":\\d+$", "");
  }

  /** What {@code oc} calls this server in a kubeconfig, whatever path follows it. */
  public String ocClusterName() {
    return (hostAndPort() + (hostAndPort().equals(host()) ? ":443" : "")).replace('.', '-');
  }

  public String hostAndPort() {
    return origin.substring("https://".length());
  }

  @Override
  public String toString() {
    return origin;
  }
}
