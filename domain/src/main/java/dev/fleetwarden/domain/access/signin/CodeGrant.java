package dev.fleetwarden.domain.access.signin;

import java.time.Duration;
import java.time.Instant;

/** An authorization code that awaits its exchange for a token. */
public record CodeGrant(
    TokenName name, SignInRequest request, SealedAssertion sealedAssertion, Instant expiresAt) {
  static final Duration LIFETIME = Duration.ofMinutes(5);

  public static CodeGrant issue(
      TokenName name, SignInRequest request, SealedAssertion sealedAssertion) {
    return new CodeGrant(name, request, sealedAssertion, sealedAssertion.given().plus(LIFETIME));
  }

  public boolean hasExpired(Instant now) {
    return !now.isBefore(expiresAt);
  }

  public boolean isRedeemable(OAuthClient client, String redirect, String verifier, Instant now) {
    return !hasExpired(now)
        && client == request.client()
        && redirect.equals(request.redirect())
        && request.proof().isMetBy(verifier);
  }
}
