package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.signin.AccountId;
import dev.fleetwarden.domain.access.signin.CodeGrant;
import dev.fleetwarden.domain.access.signin.OAuthClient;
import dev.fleetwarden.domain.access.signin.Pkce;
import dev.fleetwarden.domain.access.signin.Provider;
import dev.fleetwarden.domain.access.signin.SealedAssertion;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.domain.access.signin.SharedRefreshToken;
import dev.fleetwarden.domain.access.signin.SignInRequest;
import dev.fleetwarden.domain.access.signin.TokenName;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the contracts store. */
public final class StoredSignIns {
  public static final Instant NOW = Instant.parse("2027-01-01T09:00:00.123456Z");

  private static final AccountId ACCOUNT = AccountId.of("https://dex.invalid", "1");
  private static final SealedAssertion ASSERTION =
      new SealedAssertion(
          new Person("oidc:zoë", Set.of("a, b", "ünits")),
          Provider.OIDC,
          "sealed",
          NOW,
          Optional.of(ACCOUNT));

  private StoredSignIns() {}

  public static Session session() {
    return Session.begin(name(), name(), ASSERTION, NOW.plusSeconds(60));
  }

  static SharedRefreshToken sharedToken() {
    var copies = Stream.generate(() -> CopyCipher.first("refresh", TokenCipher.newToken(), NOW));
    return SharedRefreshToken.of(ACCOUNT, ASSERTION.person(), NOW, copies.limit(2).toList());
  }

  static CodeGrant grant() {
    var request = new SignInRequest(OAuthClient.CLI, "http://127.0.0.1:1/callback", Pkce.of("v"));
    return CodeGrant.issue(name(), request, ASSERTION);
  }

  private static TokenName name() {
    return TokenCipher.newToken().name();
  }
}
