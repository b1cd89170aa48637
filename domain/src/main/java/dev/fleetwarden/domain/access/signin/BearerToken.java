package dev.fleetwarden.domain.access.signin;

import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;

/** An access token or an authorization code, in OpenShift's format. Only its name is stored. */
public record BearerToken(String value) {
  public static final int ENTROPY_BYTES = 32;
  static final String PREFIX = "sha256~";
  static final Pattern FORMAT = Pattern.compile(PREFIX + "[A-Za-z0-9_-]{43}");

  public BearerToken {
    if (!FORMAT.matcher(value).matches()) {
      throw new IllegalArgumentException("Not a token");
    }
  }

  public static BearerToken from(byte[] entropy) {
    return new BearerToken(
        PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(entropy));
  }

  public static Optional<BearerToken> parse(String text) {
    return FORMAT.matcher(text).matches() ? Optional.of(new BearerToken(text)) : Optional.empty();
  }

  /** The recipe is {@code oc}'s, which works the name out for itself when it logs out. */
  public TokenName name() {
    return new TokenName(PREFIX + Pkce.s256(value.substring(PREFIX.length())));
  }

  @Override
  public String toString() {
    return PREFIX + "(hidden)";
  }
}
