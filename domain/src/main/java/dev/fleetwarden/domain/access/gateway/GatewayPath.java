package dev.fleetwarden.domain.access.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.validation.Names;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A path below {@code /clusters/<fleet>/<member>}, or on a member's own host.
 *
 * @param rest the path on the member, still percent-encoded
 */
public record GatewayPath(MemberId member, boolean isOnOwnHost, String rest) {
  public static final String ROOT = "/clusters";
  private static final Pattern SHAPE = Pattern.compile(ROOT + "/([^/]+)/([^/]+)(/.*)?");
  private static final Pattern URL_CHARACTERS = Pattern.compile("/[\\w.~!$&'()*+,;=:@/%-]*");

  /**
   * Members may share a host and differ by a path prefix, behind proxies that decode and normalise
   * in ways of their own. So whatever any of them could read as a step upward is refused: dot
   * segments, empty ones, and an encoded dot, slash, backslash, semicolon, percent sign or control.
   */
  private static final Pattern AMBIGUOUS =
      Pattern.compile(
          "/\\.\\.?(?=[/;]|$)|//|%(2[ef5]|5c|3b|[01].|7f|c[01])|%(?!\\p{XDigit}{2})",
          Pattern.CASE_INSENSITIVE);

  public GatewayPath {
    if (!isPlain(rest)) {
      throw new IllegalArgumentException("An ambiguous path");
    }
  }

  /** Takes the path exactly as the caller spelt it. */
  public static Optional<GatewayPath> parse(String raw) {
    var parts = SHAPE.matcher(raw);
    if (!parts.matches()
        || !isPlain(raw)
        || !Names.isDnsLabel(parts.group(1))
        || !Names.isDnsSubdomain(parts.group(2))) {
      return Optional.empty();
    }
    return Optional.of(
        new GatewayPath(
            MemberId.of(parts.group(1), parts.group(2)),
            false,
            requireNonNullElse(parts.group(3), "/")));
  }

  static Optional<GatewayPath> onOwnHost(MemberId member, String raw) {
    return isPlain(raw) ? Optional.of(new GatewayPath(member, true, raw)) : Optional.empty();
  }

  /**
   * Another path on the same member, as this caller has to spell it; nothing if it is not plain.
   */
  public Optional<String> sibling(String other) {
    return Optional.of(other)
        .filter(GatewayPath::isPlain)
        .map(plain -> isOnOwnHost ? plain : rootOf(member) + plain);
  }

  public static String rootOf(MemberId member) {
    return ROOT + "/" + member.fleet() + "/" + member.name();
  }

  private static boolean isPlain(String path) {
    return URL_CHARACTERS.matcher(path).matches() && !AMBIGUOUS.matcher(path).find();
  }
}
