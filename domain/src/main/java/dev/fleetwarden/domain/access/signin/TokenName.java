package dev.fleetwarden.domain.access.signin;

import java.util.Base64;
import java.util.HexFormat;

/** The hash of a token. It identifies a sign-in, and opens nothing. */
public record TokenName(String value) {
  public TokenName {
    if (!BearerToken.FORMAT.matcher(value).matches()) {
      throw new IllegalArgumentException("Not the name of a token");
    }
  }

  /** The same hash in letters that Kubernetes allows in a name. */
  public String hex() {
    return HexFormat.of()
        .formatHex(Base64.getUrlDecoder().decode(value.substring(BearerToken.PREFIX.length())));
  }
}
