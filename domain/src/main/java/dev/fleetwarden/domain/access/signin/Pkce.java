package dev.fleetwarden.domain.access.signin;

import dev.fleetwarden.domain.digest.Digests;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;

/** A proof-key challenge (RFC 7636, S256), which binds a code to the program that asked for it. */
public record Pkce(String challenge) {
  private static final Pattern CHALLENGE = Pattern.compile("[A-Za-z0-9_-]{43}");
  private static final Pattern VERIFIER = Pattern.compile("[A-Za-z0-9._~-]{43,128}");

  public Pkce {
    if (!CHALLENGE.matcher(challenge).matches()) {
      throw new IllegalArgumentException("Not an S256 challenge");
    }
  }

  public static Optional<Pkce> parse(String challenge) {
    return Optional.of(challenge).filter(CHALLENGE.asMatchPredicate()).map(Pkce::new);
  }

  public static Pkce of(String verifier) {
    return new Pkce(s256(verifier));
  }

  public boolean isMetBy(String verifier) {
    return VERIFIER.matcher(verifier).matches() && equals(of(verifier));
  }

  static String s256(String text) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(Digests.sha256(text));
  }
}
